export { ExactNumber } from '../json/value.js';
export { diffNdjson, type DiffOptions } from './diff/diff.js';
export type { Finding } from '../messages/finding.js';
export type { Preset } from './redact/presets.js';
export {
  formatRedactedNdjson,
  type NdjsonInput,
  type NdjsonSource,
  type RedactedEvent,
  redactNdjsonEvents,
  redactNdjsonStream,
  type RedactOptions,
} from './redact/redact.js';
export type { EventPattern } from './pattern.js';
export type { Kind, Rule, Rules } from './redact/rules.js';
