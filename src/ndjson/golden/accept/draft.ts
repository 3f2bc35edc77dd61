/** What a golden would hold for one value. `values` has that value in each run, as the matcher takes it. */
export type Draft = Leaf | ListDraft | MapDraft;

export interface Leaf {
  values: unknown[];
  /** The text of a string, or one hole for a value of any type. Without it, the value is a literal that is no string. */
  parts?: Part[] | undefined;
}

export interface ListDraft {
  values: unknown[];
  items: Draft[];
  isUnordered: boolean;
}

export interface MapDraft {
  values: unknown[];
  members: [key: Leaf, value: Draft][];
}

export type Part = string | Hole;

/** A placeholder that has no number yet. */
export interface Hole {
  /** Such as `TS`, `ID` or `CWD`. `TMP_` is a numbered entry of the temp folder. */
  kind: string;
  form?: string | undefined;
  /** What it stands for in each run. */
  texts: string[];
  /** Findings show the placeholder and never the value, which is a secret or depends on the machine. */
  isHidden?: boolean | undefined;
}

export function holesOf(draft: Draft): Hole[] {
  if ('items' in draft) return draft.items.flatMap(holesOf);
  if ('members' in draft) return draft.members.flat().flatMap(holesOf);
  return draft.parts?.filter((part) => typeof part === 'object') ?? [];
}

export function isIdentity({ kind }: Hole): boolean {
  return kind === 'ID' || kind === 'UUID' || kind === 'TMP_';
}
