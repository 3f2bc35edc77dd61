export type DescribeLive = never;
