import { expect, test, vi } from 'vitest';
import { WorkLimit } from '../../../src/ink/scope/work-limit.js';

// A test cannot make the machine busy at will, so it plays the scheduler's record and the time.
const machine = vi.hoisted(() => ({ now: 0, worked: 0, queued: 0 }));
vi.mock('../../../src/host/activity/activity.js', () => ({ realNow: () => machine.now }));
vi.mock('../../../src/ink/scope/real-time.js', () => ({ realNow: () => machine.now }));
vi.mock('../../../src/host/activity/linux-activity.js', () => ({ activityFromProc: () => () => machine }));
vi.mock('../../../src/host/activity/proc.js', () => ({ readProc: () => `${machine.worked * 1e6} 0 0` }));

test.each([
  ['is not spent by waiting for a CPU', { now: 9000, worked: 900, queued: 8100 }, false],
  ['is spent by work', { now: 9000, worked: 1000, queued: 8000 }, true],
  ['is spent by work, however many threads wait meanwhile', { now: 2000, worked: 1000, queued: 5000 }, true],
  ['is spent by sleep', { now: 1000, worked: 0, queued: 0 }, true],
])("a step's limit %s", (_, passed, hasPassed) => {
  machine.now += 1000;
  const limit = new WorkLimit(1000);
  for (const key in passed) machine[key] += passed[key];
  expect(limit.hasPassed()).toBe(hasPassed);
});
