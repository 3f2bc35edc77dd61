import { explore } from 'inkproof';
import { expect, test } from 'vitest';
import { App, faults } from './apps/deploy.js';
import { found, replay } from './found.js';

const sizes = [
  [80, 24],
  [40, 24],
] as const;

test('the sound app has no finding, and its outline has each screen once', async () => {
  const map = await explore(() => <App />, { sizes });
  expect(map.outline).toMatchSnapshot();
  expect(map.summary).toMatch(
    /^Reached 13 screens in [\d,]+ states, with 20,?000 steps\. The budget ran out first\.$/,
  );
});

test.for(Object.entries(faults))(
  '%s gives one finding, which its steps reproduce',
  async ([fault, { kind, way }]) => {
    const { findings } = await found(() => <App fault={fault} />, { sizes });
    expect(findings.map((each) => [each.kind, each.columns, each.steps.length])).toEqual([
      [kind, fault === 'narrow' ? 40 : 80, way.length],
    ]);
    const replayed = replay(<App fault={fault} />, findings[0]);
    if (kind === 'crash') await expect(replayed).rejects.toThrow(findings[0].message);
    else expect((await replayed).frame).toBe(findings[0].frame);
  },
);

test('the message has the cause, the frame and a test to paste', async () => {
  const { message } = await found(() => <App fault="long-tag" />, { bail: true });
  expect(message.replace(/\(.*deploy\.tsx.*\)/, '(deploy.tsx)').replace(/Reached .* steps/, 'Reached …'))
    .toMatchInlineSnapshot(`
    "explore() has 1 finding.

    1. crash at 80×24: Invalid count value: -1
       at App (deploy.tsx)

      ┌─ 80×24 ──────────────────────────────────────────────────────
      │ Tag (optional)
      │ › xxxxxxxxxxxxxxxxx
      │ Enter next · Esc back
      └──────────────────────────────────────────────────────────────

      test('does not crash', async () => {
        const screen = await renderScreen(<App fault={'long-tag'} />, { columns: 80, rows: 24 });
        await screen.press('enter', 'enter', 'enter');
        await screen.paste('x'.repeat(17));
        await screen.press('enter');
      });

    Reached …. It stopped at its first finding. If such a finding is no fault in this app, pass { allow: ['crash'] }."
  `);
});
