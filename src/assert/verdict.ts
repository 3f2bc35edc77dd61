/** The outcome of a check, in the shape that a matcher returns. */
export interface Verdict {
  pass: boolean;
  /** Why it failed or, if it passed, why its negation fails. */
  message: () => string;
}
