import { TIME_IN_TEXT } from '../../forms.js';
import { splitTexts } from '../../runs/split-texts.js';
import type { Scalar } from '../match/kinds.js';
import { firstFrom } from '../match/text.js';
import type { Part } from './draft.js';
import { holeOf, type LeafContext } from './holes.js';
import { ANY_DURATION, type Mark, marksOfRegex, type Reading, withoutOverlaps } from './marks.js';
import { draftToken, kindOfNumbers } from './tokens.js';

/** What varied becomes a hole. The rest stays literal, but for secrets, timings and the facts of this run. */
export function draftVarying(readings: Reading[], context: LeafContext): Part[] {
  const parts = new Cutter(readings, context).cut(
    readings.map(({ text }) => ({ start: 0, end: text.length })),
    0,
  );
  const joined = joinTexts(parts);
  // The runs may disagree about where a secret is, and then none of the text is safe to store.
  if (!readings.some((reading, run) => leavesSecret(joined, reading, run))) return joined;
  return [{ kind: 'STRING', texts: readings.map(({ text }) => text), isHidden: true }];
}

export function draftNumbers(readings: Reading[], context: LeafContext): Part[] {
  const values = readings.map(({ value }) => value);
  const guessed = readings.flatMap((reading) => reading.guessed.map(({ kind }) => kind));
  return [holeOf(kindOfNumbers(values, guessed, context, true), values, context, { isWhole: true })];
}

/** A text that is the same in all of `count` runs, with a hole for each mark. */
export function partsOf(
  { text, value }: Reading,
  marks: Mark[],
  context: LeafContext,
  count: number,
  range?: Range,
): Part[] {
  const parts: Part[] = [];
  const kinds = context.kinds[0]!;
  let done = range?.start ?? 0;
  for (const { start, end, kind, isRuled } of marks) {
    const isWhole = end - start === text.length;
    const hole = holeOf(kind, Array<Scalar>(count).fill(isWhole ? value : text.slice(start, end)), context, {
      isWhole,
      isRuled,
    });
    // A value that its own placeholder would not match, such as a time in 1970, stays in sight.
    const placeholder = { name: hole.kind, kind: hole.kind, form: hole.form };
    const fits = isWhole
      ? kinds.accepts(placeholder, value, undefined, context.key)
      : kinds.acceptsInText(placeholder, hole.texts[0]!);
    if (!fits && !isRuled && !hole.isHidden) continue;
    parts.push(text.slice(done, start), isRuled ? { ...hole, isHidden: true } : hole);
    done = end;
  }
  return joinTexts([...parts, text.slice(done, range?.end)]);
}

interface Range {
  start: number;
  end: number;
}

const scanner = (source: string, kind: string): Finder => {
  const regex = new RegExp(source, 'g');
  return ({ text }) => marksOfRegex(regex, text, kind);
};
type Finder = (reading: Reading, context: LeafContext, run: number) => Mark[];

/** Ways to find the same parts in each run's text, surest first. One is used only where the runs agree about it. */
const FINDERS: Finder[] = [
  ({ guessed, ruled }) => withoutOverlaps([...guessed.filter(({ kind }) => kind === 'SECRET'), ...ruled]),
  (reading, { kinds }, run) => foldersIn(reading, kinds[run]!),
  scanner(TIME_IN_TEXT, 'TS'),
  scanner(String.raw`[\dA-Fa-f]{8}(?:-[\dA-Fa-f]{4}){3}-[\dA-Fa-f]{12}`, 'UUID'),
  // Base64 holds a slash or a plus sign only now and then.
  scanner(String.raw`(?<![A-Za-z\d+/])[A-Za-z\d+/]{16,}={1,2}(?![\w=])`, 'BASE64'),
  scanner(ANY_DURATION.source, 'DURATION'),
  scanner(String.raw`(?<![\w.-])-?\d+(?:\.\d+)?(?:e[-+]?\d+)?(?![\w-]|\.\d)`, 'NUMBER'),
];

class Cutter {
  readonly #marks: Mark[][][] = [];
  #constant: Mark[] | undefined;

  constructor(
    readonly readings: Reading[],
    readonly context: LeafContext,
  ) {}

  /** Drafts one range of each run's text, with the finders from `level` on. */
  cut(ranges: Range[], level: number): Part[] {
    const texts = this.#textsOf(ranges);
    if (texts.every((text) => text === texts[0])) return this.#same(ranges[0]!);
    if (level === FINDERS.length) return this.#split(ranges, texts);
    const all = (this.#marks[level] ??= this.readings.map((reading, run) =>
      FINDERS[level]!(reading, this.context, run),
    ));
    const marks = all.map((own, run) => within(own, ranges[run]!));
    if (new Set(marks.map((own) => own.map(({ kind }) => kind).join())).size > 1)
      return this.cut(ranges, level + 1);
    return [...marks[0]!, undefined].flatMap((mark, at) => {
      const gaps = marks.map((own, run) => ({
        start: own[at - 1]?.end ?? ranges[run]!.start,
        end: own[at]?.start ?? ranges[run]!.end,
      }));
      return [
        ...this.cut(gaps, level + 1),
        ...(mark
          ? this.#marked(
              marks.map((own) => own[at]!),
              level,
            )
          : []),
      ];
    });
  }

  #marked(marks: Mark[], level: number): Part[] {
    const { kind, isRuled } = marks[0]!;
    const texts = this.#textsOf(marks);
    const isWhole = this.#isWhole(marks);
    const isSame = texts.every((text) => text === texts[0]);
    if (level > 1 && isSame) return this.#same(marks[0]!);
    const own =
      kind === 'NUMBER' && !isRuled
        ? kindOfNumbers(texts, this.#guessesAt(marks), this.context, isWhole)
        : kind === 'BASE64'
          ? 'ID'
          : kind;
    const hole = holeOf(own, texts, this.context, { isWhole, isRuled });
    return [kind === 'BASE64' && !isWhole ? { ...hole, form: 'word' } : hole];
  }

  #split(ranges: Range[], texts: string[]): Part[] {
    let starts = ranges.map(({ start }) => start);
    const isOneToken = this.#isWhole(ranges) && isUnpaddedBase64(texts);
    return (isOneToken ? [texts] : splitTexts(texts)).flatMap((piece) => {
      const own = starts.map((start, run) => ({
        start,
        end: start + (typeof piece === 'string' ? piece : piece[run]!).length,
      }));
      starts = own.map(({ end }) => end);
      if (typeof piece === 'string') return this.#same(own[0]!);
      return draftToken(piece, this.#guessesAt(own), this.context, this.#isWhole(own));
    });
  }

  #same(range: Range): Part[] {
    const { readings, context } = this;
    if (range.start === range.end) return [];
    const [first] = readings as [Reading];
    this.#constant ??= withoutOverlaps([
      ...FINDERS[0]!(first, context, 0),
      ...foldersIn(first, context.kinds[0]!).map((mark) => context.facts.withOwnTempEntry(mark, first)),
      ...context.facts.marksIn(first, context.key),
    ]);
    return partsOf(first, within(this.#constant, range), context, readings.length, range);
  }

  #textsOf(ranges: Range[]): string[] {
    return ranges.map(({ start, end }, run) => this.readings[run]!.text.slice(start, end));
  }

  #isWhole(ranges: Range[]): boolean {
    return ranges.every(({ start, end }, run) => end - start === this.readings[run]!.text.length);
  }

  /** The kinds that the defaults give to just this range, in any run. */
  #guessesAt(ranges: Range[]): string[] {
    return ranges.flatMap((range, run) =>
      within(this.readings[run]!.guessed, range)
        .filter(({ start, end }) => start === range.start && end === range.end)
        .map(({ kind }) => kind),
    );
  }
}

/** Whether an entry of the temp folder is random is measured, so the defaults' opinion is dropped. */
function foldersIn({ text, guessed }: Reading, { folders }: LeafContext['kinds'][number]): Mark[] {
  return guessed.flatMap((mark) => {
    if (mark.kind === 'TMP_')
      return { start: mark.start, end: folders.endOf('TMP', text, mark.start), kind: 'TMP' };
    return folders.has(mark.kind) ? mark : [];
  });
}

/** Of marks that are in order and do not overlap, those inside the range. */
function within(marks: Mark[], { start, end }: Range): Mark[] {
  const first = firstFrom(marks, start);
  let last = first;
  while (last < marks.length && marks[last]!.end <= end) last++;
  return marks.slice(first, last);
}

function isUnpaddedBase64(texts: string[]): boolean {
  const [{ length }] = texts as [string];
  return (
    length >= 20 &&
    texts.every((text) => text.length === length && /^[A-Za-z\d+/]+$/.test(text)) &&
    new Set(texts.map((text) => text.slice(0, 3))).size > 1 &&
    texts.some((text) => /[+/]/.test(text))
  );
}

function joinTexts(parts: Part[]): Part[] {
  const joined: Part[] = [];
  for (const part of parts) {
    if (typeof part === 'string' && typeof joined.at(-1) === 'string')
      joined.push((joined.pop() as string) + part);
    else if (part !== '') joined.push(part);
  }
  return joined;
}

function leavesSecret(parts: Part[], { guessed }: Reading, run: number): boolean {
  const secrets = guessed.filter(({ kind }) => kind === 'SECRET');
  let at = 0;
  return parts.some((part) => {
    const [start, end] = [at, (at += (typeof part === 'string' ? part : part.texts[run]!).length)];
    return typeof part === 'string' && secrets.some((secret) => secret.start < end && start < secret.end);
  });
}
