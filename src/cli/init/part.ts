/** One piece of the set-up. */
export interface Part {
  /** Text by path, from the project's folder. One that exists is left as it is. */
  files?: Record<string, string>;
  /** The project's own files that already do this part's job. */
  kept?: string[];
  /** What the user has to do by hand, since `init` edits nothing. */
  advice?: string[];
}
