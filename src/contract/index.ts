export type {
  Contract,
  EventChoice,
  EventDefinition,
  EventNames,
  EventsWhere,
  Forbid,
  JsonSchema,
  KnownViolation,
  Limits,
  OrderRule,
  Scenario,
  ScenarioStep,
  Span,
} from './document/document.js';
export { type CheckOptions, type CheckResult, checkStream } from './check/check.js';
export { loadContract, parseContract } from './document/load.js';
export type { Finding } from '../messages/finding.js';
export type { Bump } from './compat/bump.js';
export type { ChangeKind } from './compat/change.js';
export { type Change, compareContracts, type Comparison } from './compat/compare.js';
export { formatContract } from './infer/format.js';
export { inferContract } from './infer/infer.js';
export type { InferOptions } from './infer/survey.js';
