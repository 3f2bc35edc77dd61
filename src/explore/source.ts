import type { ReactNode } from 'react';
import type { RenderOptions, Settings } from '../ink/options.js';

/** What the explorer offers the function that creates the app. */
export interface Surroundings {
  /**
   * Names the one folder in which the app may write. It is empty at each mount, and frames show it as
   * `<FOLDER>`.
   */
  readonly folder: string;
}

/** How each mount gets its element, and from a kit also its store, its default options and its `capture`. */
export interface Source {
  base: RenderOptions;
  createStore?: ((settings: Settings) => object) | undefined;
  create: (store: object | undefined, surroundings: Surroundings) => ReactNode;
  capture: () => unknown;
}
