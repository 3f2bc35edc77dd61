import { type Hole, isIdentity, type Part } from './draft.js';

/** The IDs of a job's runs. Two holes are one ID if they have the same value in every run. */
export class Identities {
  /** For each run, the IDs that have each value, by their values in all runs. */
  readonly #owners: Map<string, Map<string, Hole>>[] = [];

  note(holes: Hole[]): void {
    for (const hole of holes.filter(isIdentity)) {
      hole.texts.forEach((text, run) => {
        const owners = (this.#owners[run] ??= new Map());
        owners.set(text, (owners.get(text) ?? new Map<string, Hole>()).set(keyOf(hole.texts), hole));
      });
    }
  }

  /** The ID that has these values. */
  find(texts: string[]): Hole | undefined {
    return this.#owners[0]?.get(texts[0]!)?.get(keyOf(texts));
  }

  /** Whether another ID has the same value in some run. Then these are no IDs, since different IDs stay different. */
  isShared(texts: string[]): boolean {
    return texts.some((text, run) => (this.#owners[run]?.get(text)?.size ?? 0) > 1);
  }

  /** Finds a shorter ID among the pieces of a token, as in `job-x7Kp-retry2`. The rest is still to be drafted. */
  findInside(texts: string[]): [before: string[], id: Part, after: string[]] | undefined {
    const pieces = texts[0]!.split(/(?<=[-_])|(?=[-_])/);
    for (let length = Math.min(pieces.length, MAX_PIECES) - 1; length > 0; length--) {
      for (let from = 0; from + length <= Math.min(pieces.length, MAX_PIECES); from++) {
        const part = pieces.slice(from, from + length).join('');
        for (const id of part.length < MIN_LENGTH ? [] : (this.#owners[0]?.get(part)?.values() ?? [])) {
          const starts = texts.map((text, run) => text.indexOf(id.texts[run]!));
          if (starts.includes(-1)) continue;
          const before = texts.map((text, run) => text.slice(0, starts[run]));
          const after = texts.map((text, run) => text.slice(starts[run]! + id.texts[run]!.length));
          return [before, { kind: id.kind, texts: id.texts }, after];
        }
      }
    }
    return undefined;
  }
}

const MAX_PIECES = 24;
const MIN_LENGTH = 4;

function keyOf(texts: string[]): string {
  return texts.join('\0');
}
