import type { EventPattern } from '../../ndjson/pattern.js';

/**
 * A loaded contract: the document as written, except that `discriminator` is always a list, no event is null,
 * and every schema is JSON Schema 2020-12.
 */
export interface Contract {
  /** The format of the document. */
  inkproof: 1;
  name: string;
  /** The semantic version of the stream. */
  version: string;
  description?: string;
  /** The program that writes the stream, where someone else owns it. */
  producer?: { name: string; version: string };
  /** Dotted paths. An event's name is the values present at them, joined by "/". With none, each event has a `match`, or there is just one. */
  discriminator: string[];
  /** The dotted path of the field that holds each event's own `version`. */
  versionField?: string;
  /** What an event that `events` does not list counts as. Default: `'error'`. */
  unknownEvents?: 'error' | 'warning' | 'ignore';
  /** Schemas that any other can name as `{ $ref: '#/$defs/NAME' }`. */
  $defs?: Record<string, JsonSchema>;
  /** Holds for every line. */
  envelope?: JsonSchema;
  /** Redaction rules on top of the defaults, as `--rules` takes them. */
  volatile?: Record<string, unknown>;
  forbid?: Forbid;
  limits?: Limits;
  /** By name. A glob, such as `error/*`, adds to every event that it covers. */
  events: Record<string, EventDefinition>;
  order?: OrderRule[];
  scenarios?: Record<string, Scenario>;
}

/** JSON Schema 2020-12. */
export type JsonSchema = boolean | { [keyword: string]: unknown };

export interface EventDefinition {
  description?: string;
  /** A line that matches is this event, whatever the discriminator says. A list is a choice. Default: none. */
  match?: EventPattern | EventPattern[];
  /** The discriminator's fields that this name comes from, or a choice of such lists. Default: the first ones. */
  namedBy?: string[] | string[][];
  /** What the contract's `versionField` must hold on this event. */
  version?: number;
  /** A free-form event may change in any release. Default: `'stable'`. */
  stability?: 'stable' | 'free-form';
  /** For the whole line, on top of the envelope. */
  schema?: JsonSchema;
  /** The longest line, in UTF-8 bytes. Default: the contract's `limits.maxLineBytes`. */
  maxLineBytes?: number;
  /** Whole events, for the generated reference. */
  examples?: (Record<string, unknown> | unknown[])[];
}

/** What must never appear in the stream. */
export interface Forbid {
  /** Well-known token shapes and credentials in URLs. Default: `true`, also where `forbid` is absent. */
  defaults?: boolean;
  /** Regular expressions that no string, key or value, may match. Default: none. */
  patterns?: string[];
  /** Keys that may not occur at any depth, in any case, with or without `_` and `-`. Default: none. */
  keys?: string[];
}

/** Sizes are UTF-8 bytes, without line ends. Default: no bounds. */
export interface Limits {
  maxLineBytes?: number;
  maxStreamBytes?: number;
  maxEvents?: number;
}

/** An event's name, a glob such as `error/*` (which matches a bare `error` too), or a list of either. */
export type EventNames = string | string[];

/** Those events of a name that match a pattern. */
export interface EventsWhere {
  event: EventNames;
  /** A list is a choice. Default: every event of that name. */
  where?: EventPattern | EventPattern[];
}

/** Events by their names alone, by a pattern too, or a list of either. */
export type EventChoice = string | EventsWhere | (string | EventsWhere)[];

/** From an event to the next that ends it, both included. A stream may hold many such spans, or none. */
export interface Span {
  /** Default: the start of the stream. */
  from?: EventChoice;
  /** Default: the end of the stream. */
  to?: EventChoice;
}

/** One or more guarantees. A rule has `event`, `constant` or both. */
export interface OrderRule {
  description?: string;
  event?: EventNames;
  count?: number;
  min?: number;
  max?: number;
  /** The stream starts with `event`. With `min: 0`, only if `event` occurs at all. */
  first?: boolean;
  /** The stream ends with `event`. With `min: 0`, only if `event` occurs at all. */
  last?: boolean;
  /** Events that `first` and `last` look past. */
  ignoring?: EventNames;
  /** Each `event` has an earlier partner. */
  after?: EventNames;
  /** Each `event` has a later partner. */
  followedBy?: EventNames;
  /** Dotted paths at which `event` and its partner hold equal values. */
  same?: string | string[];
  /** A pattern that the partner matches or, in a rule without one, that picks out `event`. A list is a choice. */
  where?: EventPattern | EventPattern[];
  /** Waives the rule: `followedBy` if it comes later than `event`, `after` if earlier, the rest wherever it occurs. */
  unless?: EventChoice;
  /** Holds the rule to each such span, as if the span were a stream. Default: the whole stream. */
  between?: Span;
  /** The longest time without `event`, such as `30s`, by the timestamps at `clock`. */
  every?: string;
  clock?: string;
  /** A dotted path whose value never changes among the events that have it (those that match `event`, if given). */
  constant?: string;
}

export interface Scenario {
  description?: string;
  /** The command and its arguments; never a shell. `{tmp}` is a fresh folder, also in `cwd`, `env`, `stdin` and `steps`. */
  run: string[];
  /** Relative to the contract's folder. Default: that folder. */
  cwd?: string;
  /** Added to the sandbox's environment. Default: nothing. */
  env?: Record<string, string>;
  /** Written at the start. Standard input closes once no step needs it. Default: nothing. */
  stdin?: string;
  /** What to do as output appears, in order. A step that is never reached is an error. Default: none. */
  steps?: ScenarioStep[];
  /** The output that holds the events. Default: `'stdout'`. */
  stream?: 'stdout' | 'stderr';
  /** Allows lines of text among the events. The golden holds each as `{ "$text": line }`. Default: false. */
  textLines?: boolean;
  /** Violations that are still open. Each must occur, and does not fail the run. Default: none. */
  known?: KnownViolation[];
  /** Such as `90s`, or a number of milliseconds. Default: `60s`. */
  timeout?: string | number;
  /** For an end by a signal, 128 plus its number, as in a shell. Default: 0. */
  exitCode?: number;
  /** Relative to the contract's folder. Default: none, so the stream is only validated. */
  golden?: string;
}

/** A step of `runCli`, as data. With neither `when` nor `whenEvent`, it acts at once. */
export interface ScenarioStep {
  /** Text on stdout or stderr, after what the step before matched. */
  when?: string;
  /** A pattern that an event in the scenario's stream must match. A list is a choice. */
  whenEvent?: EventPattern | EventPattern[];
  /** Text, sent as it is, or a value, sent as a JSON line. `{event.FIELD}` is a field of the matched event. */
  send?: string | Record<string, unknown> | unknown[];
  signal?: `SIG${string}`;
  close?: 'stdin' | 'stdout';
}

/** Names one finding, with its repeats. */
export interface KnownViolation {
  /** Such as `order/ended-early`. */
  rule: string;
  /** Default: any event. */
  event?: string;
  /** Such as `data.files[0].path`. Default: any field. */
  path?: string;
  /** Why it is still open. */
  reason: string;
}
