import { spawn } from 'node:child_process';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readProc, readStat } from '../../../src/host/activity/proc.js';
import { activityFromProc } from '../../../src/host/activity/linux-activity.js';

// The reads stay real. A test steps in at one of them, to act between the two passes over the threads.
vi.mock('../../../src/host/activity/proc.js', async (importOriginal) => {
  const original = await importOriginal<object>();
  return { ...original, readStat: vi.fn(original.readStat) };
});
const { readStat: readRealStat } = await vi.importActual('../../../src/host/activity/proc.js');

/** Starts a process that sleeps until it gets input, and returns once it rests. */
function startResting() {
  const child = spawn('cat', { stdio: ['pipe', 'ignore', 'ignore'] });
  onTestFinished(() => void child.kill());
  const look = activityFromProc(child.pid, '/dev/null');
  const untilResting = () => {
    while (!look().resting);
  };
  untilResting();
  return { child, look, untilResting };
}

describe.runIf(activityFromProc(process.pid, '/dev/null'))(
  'a look at an app does not find it at rest',
  () => {
    test('if a thread ran after it was seen asleep, though it sleeps again', () => {
      const { child, look, untilResting } = startResting();
      vi.mocked(readStat).mockImplementationOnce((thread) => {
        const before = readProc(`${thread}/schedstat`);
        // Node writes to a pipe with room in it at once.
        child.stdin.write('wake');
        while (readProc(`${thread}/schedstat`) === before);
        untilResting();
        return readRealStat(thread);
      });
      expect(look().resting).toBe(false);
    });

    test('if a thread was woken after it was seen asleep, and has yet to run', () => {
      const { look } = startResting();
      // The scheduler cannot be held at that moment, so the two states are given.
      vi.mocked(readStat).mockReturnValueOnce(['S']).mockReturnValueOnce(['R']);
      expect(look().resting).toBe(false);
    });
  },
);
