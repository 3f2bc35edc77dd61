import type { UpdateMode } from '../ndjson/golden.js';
import { isCi } from '../screen/environment.js';

/** Which goldens a run may write, and how its user accepts a change. */
export interface UpdatePolicy {
  update: UpdateMode;
  /** Completes "accept it with: " and "Write it with: ". */
  acceptWith: string;
}

/** The policy of `assertMatchesGolden` when no `update` option is given. */
export function defaultUpdatePolicy(): UpdatePolicy {
  return { update: isCi() ? 'none' : 'new', acceptWith: "{ update: 'all' }" };
}
