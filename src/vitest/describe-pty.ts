export type DescribePty = never;
