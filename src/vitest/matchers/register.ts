import './picture.js';
import './to-match-ndjson.js';
import './to-satisfy-contract.js';

declare module 'vitest' {
  // Before vitest 3.2, an assertion does not have the members of `Matchers`.
  interface Assertion extends Pick<
    Matchers,
    'toFit' | 'toBeReadable' | 'toMatchNdjson' | 'toSatisfyContract'
  > {}
}
