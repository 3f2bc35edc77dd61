import type { EventPattern } from '../../ndjson/pattern.js';

/**
 * Holds a loaded contract document. It is the document as written, except that `discriminator` is always a list,
 * no event is null, and every schema is JSON Schema 2020-12.
 */
export interface Contract {
  /** Gives the format of the document. */
  inkproof: 1;
  /** Names the stream. */
  name: string;
  /** Gives the stream's semantic version. */
  version: string;
  /** Describes the stream in the generated reference. */
  description?: string;
  /** Names the program that writes the stream, and its version, where someone else owns it. */
  producer?: { name: string; version: string };
  /**
   * Lists the fields that name an event, as dotted paths. An event's name is the values present at them,
   * joined by `/`. With an empty list, give each event a `match`, or list one event that every line is.
   */
  discriminator: string[];
  /** Names the field that holds each event's own `version`, as a dotted path. */
  versionField?: string;
  /**
   * Decides what an event that `events` does not list counts as.
   * @default 'error'
   */
  unknownEvents?: 'error' | 'warning' | 'ignore';
  /** Holds schemas that any other can name as `{ $ref: '#/$defs/NAME' }`. */
  $defs?: Record<string, JsonSchema>;
  /** Gives a schema that every line must satisfy. */
  envelope?: JsonSchema;
  /** Holds redaction rules for the scenarios' goldens, in the form that `rules` and `--rules` take. */
  volatile?: Record<string, unknown>;
  /** Lists what must never appear in the stream, such as secrets. */
  forbid?: Forbid;
  /** Limits the size of the stream and of its lines. */
  limits?: Limits;
  /**
   * Defines the events, by name. A glob, such as `error/*`, lists no event itself, and adds to every event
   * that it covers.
   */
  events: Record<string, EventDefinition>;
  /** Lists the rules for how often events come, and in what order. */
  order?: OrderRule[];
  /** Holds the commands that `inkproof check` runs, by name. */
  scenarios?: Record<string, Scenario>;
}

/** Holds a schema in JSON Schema 2020-12. */
export type JsonSchema = boolean | { [keyword: string]: unknown };

/** Defines one event of a contract. */
export interface EventDefinition {
  /** Describes the event in the generated reference. */
  description?: string;
  /**
   * Gives a pattern that names the event, where no field does. A line that matches is this event, whatever
   * the discriminator says. A list is a choice of patterns.
   */
  match?: EventPattern | EventPattern[];
  /**
   * Lists the discriminator's fields that this name comes from, or a choice of such lists.
   * @default The discriminator's first fields, in order.
   */
  namedBy?: string[] | string[][];
  /** Gives the whole number that the contract's `versionField` must hold on this event. */
  version?: number;
  /**
   * Says whether the event may change in any release. `inkproof compat` exempts a free-form event, though its
   * schemas still apply.
   * @default 'stable'
   */
  stability?: 'stable' | 'free-form';
  /** Gives a schema for the whole line, on top of the envelope. */
  schema?: JsonSchema;
  /**
   * Limits the length of this event's lines, in UTF-8 bytes.
   * @default The contract's `limits.maxLineBytes`.
   */
  maxLineBytes?: number;
  /** Lists whole events to show in the generated reference. */
  examples?: (Record<string, unknown> | unknown[])[];
}

/** Lists what must never appear in a stream. */
export interface Forbid {
  /**
   * Forbids tokens of well-known shapes, and credentials in URLs. That also holds for a contract with no
   * `forbid`.
   * @default true
   */
  defaults?: boolean;
  /**
   * Lists regular expressions that no key or string may match.
   * @default []
   */
  patterns?: string[];
  /**
   * Lists keys that may not occur at any depth. Case, `_` and `-` make no difference.
   * @default []
   */
  keys?: string[];
}

/**
 * Limits a stream's size. Sizes are in UTF-8 bytes, without line ends. A limit that is left out does not
 * apply.
 */
export interface Limits {
  /** Limits the bytes in one line. */
  maxLineBytes?: number;
  /** Limits the bytes in the whole stream. A scenario's command is killed once it passes this. */
  maxStreamBytes?: number;
  /** Limits the number of events. A scenario's command is killed once it passes this. */
  maxEvents?: number;
}

/** Chooses events by a name, a glob or a list. A glob such as `error/*` matches a bare `error` too. */
export type EventNames = string | string[];

/** Chooses events by name and by pattern. */
export interface EventsWhere {
  /** Names the events. */
  event: EventNames;
  /** Keeps only those that match this pattern. A list is a choice of patterns. */
  where?: EventPattern | EventPattern[];
}

/** Chooses events by a name, an `EventsWhere` or a list of either. */
export type EventChoice = string | EventsWhere | (string | EventsWhere)[];

/**
 * Marks the part of a stream between two events. Both ends are included. A stream may hold many such spans,
 * or none.
 */
export interface Span {
  /**
   * Chooses the events that start a span. Another of them inside a span starts no new one.
   * @default The start of the stream.
   */
  from?: EventChoice;
  /**
   * Chooses the events that end a span. A span in which none comes runs to the end of the stream.
   * @default The end of the stream.
   */
  to?: EventChoice;
}

/**
 * Promises how often events come, or in what order. A rule has `event`, `constant` or both, and may make
 * several promises.
 */
export interface OrderRule {
  /** Describes the rule in the generated reference and in its findings. */
  description?: string;
  /** Names the events that the rule is about. */
  event?: EventNames;
  /** Promises that `event` occurs exactly this often. */
  count?: number;
  /** Promises that `event` occurs at least this often. */
  min?: number;
  /** Promises that `event` occurs at most this often. */
  max?: number;
  /**
   * Promises that the stream starts with `event`. With `min: 0`, that holds only if `event` occurs at all.
   * @default false
   */
  first?: boolean;
  /**
   * Promises that the stream ends with `event`. With `min: 0`, that holds only if `event` occurs at all.
   * @default false
   */
  last?: boolean;
  /**
   * Names events that `first` and `last` look past. They also look past unknown events, where those are not
   * errors.
   */
  ignoring?: EventNames;
  /**
   * Promises that one of these events, its partner, comes before each `event`. Several may share one partner.
   */
  after?: EventNames;
  /**
   * Promises that one of these events, its partner, comes after each `event`. Several may share one partner.
   */
  followedBy?: EventNames;
  /** Names fields, as dotted paths, that `event` and its partner must both have, with equal values. */
  same?: string | string[];
  /**
   * Gives a pattern that the partner must match. In a rule with no partner, only the events that match count
   * as `event`. A list is a choice of patterns.
   */
  where?: EventPattern | EventPattern[];
  /**
   * Chooses events that waive the rule. One waives `followedBy` if it comes later than `event`, `after` if it
   * comes earlier, and the other promises wherever it comes.
   */
  unless?: EventChoice;
  /**
   * Applies the rule to each such span, as if the span were a stream of its own.
   * @default The whole stream.
   */
  between?: Span;
  /**
   * Promises that no longer than this, such as `30s`, passes without `event`. That includes the time before
   * the first and after the last. It needs `clock`.
   */
  every?: string;
  /**
   * Names the field that holds the time, for `every`. The time is a date and time as text, or the seconds,
   * milliseconds, microseconds or nanoseconds since 1970.
   */
  clock?: string;
  /**
   * Names a field whose value never changes among the events that have it. With `event`, only those events
   * count.
   */
  constant?: string;
}

/** Describes a command whose output is checked. It runs in a sandbox, with its own HOME and temp folder. */
export interface Scenario {
  /** Describes the scenario for readers. */
  description?: string;
  /**
   * Lists the command and its arguments. No shell is used. `{tmp}` stands for a fresh, empty folder, here and
   * in `cwd`, `env`, `stdin` and `steps`.
   */
  run: string[];
  /**
   * Sets the working folder, relative to the contract's folder.
   * @default The contract's folder.
   */
  cwd?: string;
  /** Adds variables to the sandbox's environment. */
  env?: Record<string, string>;
  /** Gives what to write to standard input at the start. Standard input closes once no step needs it. */
  stdin?: string;
  /**
   * Lists what to wait for and what to send, in order. A step that is never reached fails the scenario.
   * @default []
   */
  steps?: ScenarioStep[];
  /**
   * Chooses the output that holds the events.
   * @default 'stdout'
   */
  stream?: 'stdout' | 'stderr';
  /**
   * Allows lines of text among the events. They are searched for secrets, and the golden holds each as
   * `{ "$text": line }`.
   * @default false
   */
  textLines?: boolean;
  /**
   * Lists violations that are still open. Each becomes a note, and the scenario fails once one no longer
   * occurs.
   * @default []
   */
  known?: KnownViolation[];
  /**
   * Limits the run to a duration, such as `90s`, or a number of milliseconds. Then the whole process tree is
   * killed.
   * @default '60s'
   */
  timeout?: string | number;
  /**
   * Gives the expected exit status. For an end by a signal, it is 128 plus the signal's number, as in a
   * shell.
   * @default 0
   */
  exitCode?: number;
  /**
   * Names the scenario's golden, relative to the contract's folder. It cannot be a contract, or a file named
   * in `run`. Without one, the stream is only validated.
   */
  golden?: string;
}

/** Describes a step of `runCli` as data. With neither `when` nor `whenEvent`, it acts at once. */
export interface ScenarioStep {
  /** Waits for this text on stdout or stderr, after what the step before matched. */
  when?: string;
  /**
   * Waits for an event in the scenario's stream that matches this pattern. A list is a choice of patterns.
   */
  whenEvent?: EventPattern | EventPattern[];
  /**
   * Sends text to standard input as it is, or any other value as a JSON line. `{event.FIELD}` stands for a
   * field of the awaited event.
   */
  send?: string | Record<string, unknown> | unknown[];
  /** Sends this signal to the command's own process. */
  signal?: `SIG${string}`;
  /** Closes standard input or output. Closing stdout makes the command's next write fail with EPIPE. */
  close?: 'stdin' | 'stdout';
}

/**
 * Excuses one finding of a scenario until it is fixed. It covers the finding's repeats too. A secret, a
 * malformed or empty stream and a `scenario/` finding cannot be excused.
 */
export interface KnownViolation {
  /** Names the finding's rule, such as `order/ended-early`. */
  rule: string;
  /** Names the finding's event, if the rule has several findings. */
  event?: string;
  /** Names the finding's field, such as `data.files[0].path`, if the rule has several findings. */
  path?: string;
  /** Says why the violation is still open. */
  reason: string;
}
