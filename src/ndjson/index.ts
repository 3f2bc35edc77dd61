export { ExactNumber } from '../json/value.js';
export { diffNdjson, type DiffOptions } from './diff.js';
export type { Finding } from './finding.js';
export type { Preset } from './presets.js';
export {
  formatRedactedNdjson,
  type NdjsonInput,
  type NdjsonSource,
  type RedactedEvent,
  redactNdjsonEvents,
  redactNdjsonStream,
  type RedactOptions,
} from './redact.js';
export type { EventPattern, Kind, Rule, Rules } from './rules.js';
