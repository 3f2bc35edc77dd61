// The private members of vitest's snapshot state, which is the one place that sees both a value and its text.
import { requireMembers } from '../members.js';

/** One call of a snapshot matcher. */
export interface SnapshotCall {
  /** The test's full name, any hint, and the snapshot's number in the test. */
  key: string;
  value: unknown;
  /** The value as vitest stores it. */
  printed: string;
  /** What is stored once the run is over. */
  stored: string | undefined;
  passed: boolean;
  /** The absolute path of the file that holds the snapshot. */
  file: string;
  place:
    | {
        kind: 'entry';
        header: string;
        /** A snapshot is stored under the same name and the next number. */
        hasNext: boolean;
      }
    | { kind: 'file' }
    | {
        kind: 'inline';
        /** The matcher's name, or the end of it. */
        matcher: string;
        /** The source file as `vitest -u` would write it, if this were the snapshot's text. Nothing is written. */
        rewrite: (text: string) => Promise<string | undefined>;
      };
}

interface MatchOptions {
  received: unknown;
  isInline?: boolean;
  inlineSnapshot?: string;
  rawSnapshot?: { file: string; content?: string };
  assertionName?: string;
}

interface SnapshotState {
  testFilePath: string;
  snapshotPath: string;
  environment: { getHeader(): string };
  _snapshotData: Record<string, string | undefined>;
  _inlineSnapshotStacks: { file: string; line: number; column: number }[];
  _addSnapshot(key: string, text: string, options: object): void;
  match(options: MatchOptions): { pass: boolean; key: string; actual: string; expected?: string };
  save(): Promise<unknown>;
}

/** Tells the listener of each snapshot that a test file matches. No verdict changes. */
export function watchSnapshots(snapshotState: object, listener: (call: SnapshotCall) => void): void {
  requireMembers("vitest's snapshot state", snapshotState, {
    function: ['match', 'save', '_addSnapshot', 'environment.getHeader'],
    object: ['_snapshotData', '_inlineSnapshotStacks'],
    string: ['snapshotPath'],
  });
  const state = snapshotState as SnapshotState;
  const original = Object.getPrototypeOf(state) as SnapshotState;
  let written: string | undefined;
  state._addSnapshot = (key, text, options) =>
    original._addSnapshot.call(state, key, (written = text), options);
  state.match = (options) => {
    written = undefined;
    const result = original.match.call(state, options);
    const { key, pass } = result;
    const { received, rawSnapshot, isInline, inlineSnapshot } = options;
    const kept =
      written ?? (isInline ? inlineSnapshot : rawSnapshot ? rawSnapshot.content : state._snapshotData[key]);
    // vitest puts a text of several lines on lines of its own, unless it has a file to itself.
    const stored = rawSnapshot ? kept : kept?.trim();
    const actual = rawSnapshot && typeof received === 'string' ? received : result.actual;
    listener({
      key,
      value: received,
      printed: pass ? stored! : actual,
      stored,
      passed: pass,
      ...placeOf(state, key, options),
    });
    return result;
  };
}

function placeOf(
  state: SnapshotState,
  key: string,
  options: MatchOptions,
): Pick<SnapshotCall, 'file' | 'place'> {
  const { isInline, rawSnapshot, assertionName } = options;
  if (rawSnapshot) return { file: rawSnapshot.file, place: { kind: 'file' } };
  if (!isInline) {
    const hasNext =
      state._snapshotData[key.replace(/\d+$/, (count) => String(Number(count) + 1))] !== undefined;
    return {
      file: state.snapshotPath,
      place: { kind: 'entry', header: state.environment.getHeader(), hasNext },
    };
  }

  const { file, line, column } = state._inlineSnapshotStacks.at(-1)!;
  async function rewrite(text: string): Promise<string | undefined> {
    let source: string | undefined;
    const snapshotEnvironment = Object.assign(Object.create(state.environment) as object, {
      saveSnapshotFile: async (_: string, content: string) => void (source = content),
    });
    const State = state.constructor as new (...args: unknown[]) => SnapshotState;
    const scratch = new State(state.testFilePath, state.snapshotPath, null, {
      updateSnapshot: 'all',
      snapshotEnvironment,
    });
    scratch._addSnapshot('', text, { stack: { file, line, column }, assertionName });
    await scratch.save();
    return source;
  }
  return { file, place: { kind: 'inline', matcher: assertionName ?? 'InlineSnapshot', rewrite } };
}
