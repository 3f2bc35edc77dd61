/** One timed run of the work, or a command whose whole run is timed. */
export type Work = (() => unknown) | Command;

export interface Command {
  argv: string[];
  cwd?: string;
  env?: Record<string, string>;
  /** Default: 0. Any other status stops the benchmark. */
  exitCode?: number;
}

export interface Contenders {
  ours: Work;
  peer?: Work;
  /** The least that any tool could do for this job. */
  floor?: Work;
  close?: () => unknown;
}

/** One line of the benchmark. Each file in `rows/` exports `rows: Row[]`. */
export interface Row {
  name: string;
  peer?: string;
  floor?: string;
  /** The peer's time over ours that the row aims for. */
  target?: number;
  /** How many times each contender runs. Default: five or more, and three where a round is long. */
  rounds?: number;
  /** Memory is read by a preloaded module, which would turn the plugin's warm workers off. */
  skipsMemory?: true;
  /** Runs in a process of its own, untimed. `scratch` is an empty folder that is removed afterwards. */
  prepare(scratch: string): Contenders | Promise<Contenders>;
}
