import { format } from 'node:util';
import type { Check } from '../../screen/driver/checks.js';

export const ownKinds = [
  'crash',
  'overflow',
  'dead-end',
  'dead-key',
  'blank',
  'junk-text',
  'invariant',
] as const;

/** What the explorer looks for. The checks of every screen apply too, and a finding of theirs has their name. */
export type FindingKind = (typeof ownKinds)[number] | Extract<Check, 'react-warning' | 'dirty-terminal'>;

/** Something wrong that one run of the app has shown. It becomes a finding once it has been replayed. */
export interface Problem {
  kind: FindingKind;
  /** The same for each sighting of one fault. It is empty where only the screen tells such faults apart. */
  cause: string;
  /** Call it while the screen still shows the problem. */
  describe(): string;
  error?: unknown;
}

/** An error is known by the place that threw it, since its message may hold the values of one run. */
export function problemOf(kind: FindingKind, error: unknown, lead = ''): Problem {
  const { message = format('%s', error), stack } = Object(error) as Partial<Error>;
  const place = placeOf(String(stack).replace(message, ''));
  return {
    kind,
    cause: place ?? String(message).replaceAll(/\d+/g, '0'),
    describe: () => `${lead}${message}`,
    error,
  };
}

const OWN_FOLDER = new URL('../..', import.meta.url).pathname;

/** The innermost frame of a stack that is in the project's own code. */
function placeOf(stack: string): string | undefined {
  const frames = stack.split('\nDuring ')[0]!.match(/^ +at .*:\d+:\d+\)?$/gm) ?? [];
  return frames.find((frame) => !/node_modules|[( ]node:/.test(frame) && !frame.includes(OWN_FOLDER))?.trim();
}
