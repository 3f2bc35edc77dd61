import { statSync } from 'node:fs';
import { hostname } from 'node:os';
import { escapeRegExp } from '../../../json/regex.js';
import { USUAL_DISCRIMINATOR } from '../../event-name.js';
import { millisecondsOf, numberIn } from '../../forms.js';
import { unitOfKey } from '../match/timing.js';
import { ANY_TIME, isClockReading } from './clock.js';
import { ANY_DURATION, type Mark, marksOfRegex, type Reading } from './marks.js';

/** Knows the values that are the same in every run of a job now, and will be others on another day or machine. */
export class Facts {
  /** The shortest run so far, in milliseconds. No timing that every run printed can be longer. */
  #shortestRun = Infinity;
  readonly #host = hostname();
  readonly #hostInText = new RegExp(
    String.raw`(?<![\w.-])(?:${escapeRegExp(this.#host)}|${escapeRegExp(this.#host.split('.')[0]!)})(?![\w-]|\.\w)`,
    'g',
  );
  readonly #pidInText = new RegExp(
    String.raw`(?<![A-Za-z\d.])(?:${process.pid}|${process.ppid})(?![A-Za-z\d]|\.\d)`,
    'g',
  );
  #ports: Set<number> | undefined;

  async time<T>(run: () => Promise<T>): Promise<T> {
    const start = performance.now();
    const result = await run();
    this.#shortestRun = Math.min(this.#shortestRun, performance.now() - start);
    return result;
  }

  /** The clock, timings, this machine's name and this process's pid and ports, in a value that did not vary. */
  marksIn({ text, guessed }: Reading, key: string): Mark[] {
    const textOf = ({ start, end }: Mark): string => text.slice(start, end);
    const guesses = (kind: string): Mark[] => guessed.filter((mark) => mark.kind === kind);
    const isGuessed = (mark: Mark): boolean => guesses(mark.kind).some(({ start }) => start === mark.start);
    return [
      ...marksOfRegex(ANY_TIME, text, 'TS').filter((mark) => isClockReading(textOf(mark))),
      ...marksOfRegex(COMPACT_DATE, text, 'WORD').filter((mark) =>
        isClockReading(textOf(mark).replace(/^(....)(..)(..).*/, '$1-$2-$3')),
      ),
      ...guesses('DURATION').filter((mark) => this.#isTiming(textOf(mark), key)),
      ...marksOfRegex(ANY_DURATION, text, 'DURATION').filter((mark) => this.#isTiming(textOf(mark), '')),
      ...marksOfRegex(this.#hostInText, text, 'HOST').filter(
        (mark) => isGuessed(mark) || this.#namesHost(text, mark, key),
      ),
      // A small pid, as in a container, is too easily some other number.
      ...marksOfRegex(this.#pidInText, text, 'PID').filter(
        (mark) => isGuessed(mark) || mark.end - mark.start > 3,
      ),
      // These are the positions in Node's own stack frames, which move with its version.
      ...guesses('NUMBER'),
      ...guesses('PORT').filter((mark) => (this.#ports ??= listeningPorts()).has(Number(textOf(mark)))),
    ];
  }

  /** Takes in the entry after a temp folder, if that entry is a folder which was made for this run of the tests. */
  withOwnTempEntry(mark: Mark, { text, guessed }: Reading): Mark {
    const entry =
      mark.kind === 'TMP' ? /^[/\\][\w.-]*[\w-]/.exec(text.slice(mark.end, mark.end + 256))?.[0] : undefined;
    if (!entry) return mark;
    const end = mark.end + entry.length;
    const stats = statSync(text.slice(mark.start, end), { throwIfNoEntry: false });
    const looksRandom = guessed.some(({ kind, start }) => kind === 'TMP_' && start === mark.start);
    const isOwn = stats?.isDirectory() && (looksRandom || stats.birthtimeMs >= performance.timeOrigin);
    return isOwn ? { start: mark.start, end, kind: 'TMP_' } : mark;
  }

  /** A short or coarse timing is often the same in a few runs. A setting, or a film's length, is not a timing. */
  #isTiming(text: string, key: string): boolean {
    const isPrecise = /\.\d*[1-9]/.test(text) && text.replace(/^[0.]+|\D/g, '').length > 3;
    const milliseconds = millisecondsOf(text) ?? numberIn(text) * (unitOfKey(key) ?? 1);
    // A job may replay timings, or fake them, so one with the plain name of a timing need not fit in the run.
    const limit = Math.max(TIMING_KEY.test(key) ? 60_000 : 0, this.#shortestRun + 1);
    return !isPrecise && milliseconds <= limit;
  }

  /** A name such as `build` is a word too, so its place has to suggest a machine. */
  #namesHost(text: string, { start, end }: Mark, key: string): boolean {
    if (text.slice(start, end) === 'localhost') return false;
    if (/[^a-z]/.test(text.slice(start, end))) return true;
    if (end - start === text.length) return key !== '' && !USUAL_DISCRIMINATOR.includes(key);
    return (
      /(?:\b(?:on|at|from|host|hostname|machine)[ =:]+|@|\/\/|\[)$/i.test(
        text.slice(Math.max(0, start - 12), start),
      ) || /host|machine/i.test(key)
    );
  }
}

// As in `backup-20270102-1530`.
const COMPACT_DATE = /(?<![\d.])20\d\d[01]\d[0-3]\d(?:\d{4}|\d{6}|[-_T]\d{4}(?:\d\d)?)?(?!\d)/g;
const TIMING_KEY =
  /^(?:total_?)?(?:[Dd]ur|[Ee]lapsed|[Tt]ook|[Ll]atency|response_?[Tt]ime|time_?[Tt]aken)|(?:[a-z]Ms|_ms)$/;

/** A server that a test started keeps its port for all the runs. */
function listeningPorts(): Set<number> {
  type Endpoint = { port: number } | null | undefined;
  const { libuv = [] } = process.report.getReport() as {
    libuv?: { localEndpoint: Endpoint; remoteEndpoint: Endpoint }[];
  };
  return new Set(
    libuv.flatMap(({ localEndpoint, remoteEndpoint }) =>
      localEndpoint && !remoteEndpoint ? localEndpoint.port : [],
    ),
  );
}
