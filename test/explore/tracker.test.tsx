import { explore } from 'inkproof';
import { expect, test } from 'vitest';
import { faults, Tracker } from './apps/tracker.js';
import { found, replay } from './found.js';

test('the sound app has no finding, and its outline has each screen once', async () => {
  const map = await explore(() => <Tracker />, { sizes: [[40, 24]], steps: 14_000 });
  expect(map.outline).toMatchSnapshot();
});

test.for(Object.entries(faults))(
  '%s gives one finding, which its steps reproduce',
  async ([fault, { kind, way }]) => {
    // A dead end and a blank screen are judged only once the budget is spent, so a smaller one saves time.
    const steps = kind === 'dead-end' ? 8000 : 14_000;
    const { findings } = await found(() => <Tracker fault={fault} />, {
      sizes: [[40, 24]],
      steps,
      bail: true,
    });
    expect(findings.map((each) => each.kind)).toEqual([kind]);
    // The first step waits for the issues. A shortcut that the search has not met yet may cost one more.
    expect(findings[0].steps.length - 1).toBeLessThanOrEqual(
      way.split(' ').length + Number(kind === 'dead-end'),
    );
    const replayed = replay(<Tracker fault={fault} />, findings[0]);
    if (kind === 'crash' || kind === 'react-warning')
      await expect(replayed).rejects.toThrow(findings[0].message);
    else expect((await replayed).frame).toBe(findings[0].frame);
  },
);
