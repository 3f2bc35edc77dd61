export type {
  Contract,
  EventDefinition,
  EventPattern,
  Forbid,
  JsonSchema,
  Limits,
  OrderRule,
  Scenario,
} from './document.js';
export { loadContract, parseContract } from './load.js';
export type { Finding } from '../ndjson/finding.js';
