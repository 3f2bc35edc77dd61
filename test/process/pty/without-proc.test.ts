import { describePty } from 'inkproof/vitest';
import { expect, it, vi } from 'vitest';
import { spawnScreen } from '../../../src/process/index.js';

// What macOS gets: it has no /proc.
vi.mock('../../../src/host/activity/linux-activity.js', () => ({ activityFromProc: () => undefined }));

describePty('without /proc', () => {
  it("keys wait for the terminal's raw mode", async () => {
    const screen = await spawnScreen('node', ['test/process/fixtures/inquirer.mjs'], { timeout: 20_000 });
    await screen.press('enter');
    await screen.waitFor('Region');
    await screen.press('ctrl+c');
    expect((await screen.waitForExit()).exitCode).toBe(130);
    expect(screen.frame).toMatch(/^✔ Name my-app\n/);
  });

  it('a line-mode program gets its line', async () => {
    const screen = await spawnScreen('sh', ['-c', 'printf "? "; read line; echo "got $line"']);
    await screen.type('a\n');
    await screen.waitForExit();
    expect(screen.frame).toBe('? a\ngot a');
  });
});
