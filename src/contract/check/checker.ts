import { type Finding, hasErrors } from '../../messages/finding.js';
import { InputError } from '../../messages/input-error.js';
import { type Chunk, createLineReader, type LineReader, type MalformedLine } from '../../ndjson/lines.js';
import type { Contract } from '../document/document.js';
import { EventChecks } from './event-checks.js';
import { EventNamer, type Naming } from './event-namer.js';
import { FindingList } from './finding-list.js';
import { SecretGuard } from './forbid.js';
import type { Listener, Occurrence } from './occurrence.js';
import { isTextLine, scanTextLine } from './text-lines.js';
import { watchOrder } from './order/watch.js';
import type { Watcher } from './order/watcher.js';
import { findLoneSurrogate } from './surrogates.js';

/** Configures a check against a contract. */
export interface CheckOptions {
  /** Names the stream in findings. */
  file?: string | undefined;
  /**
   * Limits how many different findings of each severity are kept.
   * @default 100
   */
  maxFindings?: number | undefined;
  /**
   * Allows lines of text among the events. They are only searched for secrets. A line that starts like an
   * event must still be JSON.
   * @default false
   */
  textLines?: boolean | undefined;
}

/** Holds the verdict and findings of `checkStream`. */
export interface CheckResult {
  /** Is true if no finding is an error. */
  ok: boolean;
  /** Lists what was found. Repeats are folded into the first, which has a `count`. */
  findings: Finding[];
  /** Counts the events in the stream. */
  eventCount: number;
  /** Names those of the contract's events that occurred, in order of first appearance. */
  eventNames: string[];
}

export interface CheckerOptions extends CheckOptions {
  /** Gives the stream again from its start. It is called at most once, at the first finding. */
  reread?: (() => Iterable<Chunk>) | undefined;
}

/** Checks one stream in one pass. Feed `reader`, then call `finish`. */
export class Checker {
  readonly reader: LineReader;
  readonly guard: SecretGuard;
  readonly #findings: FindingList;
  readonly #checks: EventChecks;
  readonly #watchers: Watcher[];
  readonly #namer: EventNamer<Kind>;
  readonly #listed = new Set<string>();
  #line = 0;
  #eventCount = 0;
  #last: Occurrence | undefined;
  #hasBadLine = false;
  #isStopped = false;

  constructor(
    private readonly contract: Contract,
    private readonly options: CheckerOptions,
    /** Sees each finding, repeats too. Once it returns true, no later line is checked, nor how the stream ends. */
    private readonly stopsAt?: (finding: Finding) => boolean,
  ) {
    const add = (finding: Finding, source?: string): void => this.#add(finding, source);
    const { reread } = options;
    this.guard = new SecretGuard(contract.forbid, reread && (() => this.#scanEarlierLines(reread())));
    this.#findings = new FindingList(options.maxFindings ?? 100, (finding) =>
      this.guard.maskFinding(finding),
    );
    this.#checks = new EventChecks(contract, this.guard.show, add);
    this.#watchers = watchOrder(contract, this.guard.show, add);
    this.#namer = new EventNamer(contract, (naming) => this.#createKind(naming));
    this.reader = createLineReader({
      file: options.file,
      onText: (_text, line) => void (this.#line = line),
      onLine: (value, line, text) => {
        try {
          this.#take(value, line, text);
        } catch (error) {
          // A pattern that gives up does not know which line it was reading.
          throw error instanceof InputError
            ? new InputError(error.reason, { file: options.file, line })
            : error;
        }
      },
      onMalformed: (malformed) => this.#takeMalformed(malformed),
    });
  }

  finish(): CheckResult {
    this.reader.end();
    const last = this.#last;
    if (last && !this.#isStopped) for (const watcher of this.#watchers) watcher.end?.(last);
    if (!last && !this.#hasBadLine)
      this.#addBadLine('stream/empty', 'The stream is empty: it has no events.', 'nothing');
    const { file } = this.options;
    const findings = this.#findings.toArray().map((finding) => ({
      ...this.guard.maskFinding(finding, this.guard.maskFound),
      ...(file && { file }),
    }));
    const ok = !hasErrors(findings);
    return { ok, findings, eventCount: this.#eventCount, eventNames: [...this.#listed] };
  }

  #take(event: unknown, line: number, text: string): void {
    if (this.#isStopped) return;
    if (!this.#namer.isEvent(event)) {
      if (this.options.textLines) return this.#takeText(line, text);
      const seen = this.guard.show(event, []);
      const forms = this.#namer.isEvent([]) ? 'an object or an array' : 'an object';
      const message = `An event should be ${forms}, but this line is ${seen}.`;
      return this.#addBadLine('stream/not-object', message, seen, line);
    }
    const { name, listeners } = this.#namer.kindOf(event);
    const occurrence = { name, line, text, event };
    this.#eventCount++;
    this.#last = occurrence;
    // First, so that the guard knows a secret before any other finding can quote it.
    if (this.guard.suspects(text))
      for (const finding of this.guard.scan(occurrence)) this.#findings.add(finding);
    const surrogate = findLoneSurrogate(occurrence);
    if (surrogate) this.#findings.add(surrogate);
    for (let index = 0; index < listeners.length; index++) listeners[index]!(occurrence);
  }

  #createKind(naming: Naming): Kind {
    const { name } = naming;
    if (Object.hasOwn(this.contract.events, name)) this.#listed.add(name);
    const ordering = this.#watchers.flatMap((watcher) => watcher.listenTo(name) ?? []);
    return { name, listeners: [...this.#checks.listenersFor(naming), ...ordering] };
  }

  /** Lets the guard learn the secrets up to the current line. What is forbidden in those lines is known already. */
  #scanEarlierLines(chunks: Iterable<Chunk>): void {
    const { guard } = this;
    const caughtUp = new Error('The rest is scanned as it is checked.');
    const scanText = (line: number, text: string): void =>
      void (this.options.textLines && scanTextLine(guard, line, text));
    const reader = createLineReader({
      allowLoneArray: true,
      onText: (_text, line) => {
        if (line > this.#line) throw caughtUp;
      },
      shortcut: (text) => !guard.suspects(text),
      onLine: (event, line, text) =>
        this.#namer.isEvent(event) ? guard.scan({ name: '', line, text, event }) : scanText(line, text),
      onMalformed: ({ line, text }) => scanText(line, text),
    });
    try {
      for (const chunk of chunks) reader.write(chunk);
      reader.end();
    } catch (error) {
      if (error !== caughtUp) throw error;
    }
  }

  #takeText(line: number, text: string): void {
    for (const finding of scanTextLine(this.guard, line, text)) this.#add(finding);
  }

  #takeMalformed(malformed: MalformedLine): void {
    const { line, cause, reason, text } = malformed;
    if (this.#isStopped) return;
    if (this.options.textLines && isTextLine(malformed)) return this.#takeText(line, text);
    // The reader's excerpt masks only the well-known shapes, and its advice on text lines is for redaction.
    const excerpt = this.guard.hasOwnRules ? reason.replace(/: "(?:[^"\\]|\\.)*"/, ': (not shown)') : reason;
    const message = excerpt.replace(/, or keep them as events.*/, '.');
    this.#addBadLine('stream/malformed', message[0]!.toUpperCase() + message.slice(1), cause, line);
  }

  #addBadLine(rule: string, message: string, seen: string, line?: number): void {
    this.#hasBadLine = true;
    const expected = 'a JSON object on each line';
    this.#add({ rule, severity: 'error', line, message, expected, seen });
  }

  #add(finding: Finding, source?: string): void {
    this.#findings.add(finding, source);
    if (this.stopsAt?.(finding)) this.#isStopped = true;
  }
}

/** All that is done for events of one name. */
interface Kind {
  name: string;
  listeners: Listener[];
}
