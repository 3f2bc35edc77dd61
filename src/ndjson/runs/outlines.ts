import { isObject } from '../../json/value.js';
import { DURATION_IN_TEXT, formOfTime, TIME_IN_TEXT } from '../forms.js';
import { type Role, roleOfKey } from '../redact/fields.js';

/** What is left of a value without all that varied between the runs, by which its partner in another run is found. */
export interface Outline {
  /** From fine to coarse: its steady words and numbers, its steady words alone, and its name. */
  keys: string[];
  /** The tokens in it that no other run has, ordered by where they stand. */
  ids: string[];
}

/** Outlines the items of several runs. A word is steady if each run has it equally often in that field. */
export function outlineRuns(
  runs: readonly (readonly unknown[])[],
  nameOf: (item: unknown) => string = () => '',
): Outline[][] {
  const keysByRun = runs.map((items) => collectKeys(items, new Set()));
  const isSharedKey = (key: string): boolean => keysByRun.every((keys) => keys.has(key));
  const counts = new Map<string, number[]>();
  const holders = new Map<string, number>();
  const roles = new Map<string, Role | undefined>();

  function wordsOf(value: unknown, place: string, role: Role | undefined, words: Word[]): Word[] {
    if (Array.isArray(value)) for (const item of value) wordsOf(item, `${place}[]`, role, words);
    else if (isObject(value)) {
      for (const [key, member] of Object.entries(value)) {
        if (!roles.has(key)) roles.set(key, roleOfKey(key, undefined, false));
        if (!isSharedKey(key)) wordsOf(key, `${place}{}`, undefined, words);
        wordsOf(member, `${place}.${isSharedKey(key) ? key : '*'}`, roles.get(key), words);
      }
    } else if (!(role && /time|duration|pid/.test(role) && /\d/.test(String(value)))) {
      const isNumber = typeof value !== 'string' && /^[-\d]/.test(String(value));
      const tokens = isNumber ? [String(value)] : (String(value).replace(TIMING, ' ').match(TOKEN) ?? []);
      const isId = role === 'id' || role === 'run-id';
      for (const token of tokens) words.push({ place, token, key: `${place}=${token}`, isNumber, isId });
    }
    return words;
  }

  const described = runs.map((items, run) =>
    items.map((item) => {
      const name = nameOf(item);
      const words = wordsOf(item, name, undefined, []);
      for (const { key, token } of words) {
        if (!counts.has(key))
          counts.set(
            key,
            runs.map(() => 0),
          );
        counts.get(key)![run]!++;
        holders.set(token, (holders.get(token) ?? run) === run ? run : EVERY_RUN);
      }
      return { name, words };
    }),
  );
  const varied = new Set(
    [...counts].flatMap(([key, own]) => (own.every((count) => count === own[0]) ? [] : [key])),
  );
  // Where some numbers of a field varied, the others are equal by chance.
  const noisy = new Set<string>();
  for (const { words } of described.flat())
    for (const { place, key, isNumber } of words) if (isNumber && varied.has(key)) noisy.add(place);
  const isSteady = ({ place, key, token, isNumber }: Word): boolean =>
    !varied.has(key) && !(isNumber && noisy.has(place)) && !NUMBERED.test(token);
  const isId = ({ token, isId }: Word): boolean =>
    NUMBERED.test(token) ||
    (holders.get(token) !== EVERY_RUN &&
      (isId || (/^(?!-?[\d.]{1,12}$).{4}/.test(token) && !formOfTime(token))));

  return described.map((items) =>
    items.map(({ name, words }) => {
      const steady = words.filter(isSteady);
      const keyOf = (some: Word[]): string => [name, ...some.map(({ key }) => key).sort()].join('\n');
      const ids = words.filter(isId).sort((a, b) => (a.place < b.place ? -1 : a.place > b.place ? 1 : 0));
      return {
        keys: [keyOf(steady), keyOf(steady.filter(({ token }) => !/^-?[\d.]+$/.test(token))), name],
        ids: ids.map(({ token }) => token),
      };
    }),
  );
}

interface Word {
  /** The item's name and the field, with no indexes. */
  place: string;
  token: string;
  key: string;
  isNumber: boolean;
  /** Its field is named as an ID. */
  isId: boolean;
}

const EVERY_RUN = -1;
const TIMING = new RegExp(`${TIME_IN_TEXT}|${DURATION_IN_TEXT}`, 'g');
const TOKEN = /<\w+>|[\p{L}\p{N}\p{So}_-]+/gu;
// A rule of the user's made it, and its number depends on the order of the events.
const NUMBERED = /^<(?:UUID|ID|TMP)_\d+>$/;

function collectKeys(value: unknown, keys: Set<string>): Set<string> {
  if (isObject(value)) for (const key of Object.keys(value)) collectKeys(value[key], keys.add(key));
  else if (Array.isArray(value)) for (const item of value) collectKeys(item, keys);
  return keys;
}
