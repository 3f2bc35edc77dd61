import type { Screen } from 'inkproof';

/**
 * A walk through the wizard, from its intro to its exit, in an empty working folder. It knows only `Screen`,
 * so it runs in process and under a PTY. It calls `look` wherever the screen is at rest.
 */
export type Flow = (screen: Screen, look?: () => void) => Promise<void>;

export const flows = {
  async defaults(screen, look = () => {}) {
    for (const title of ['Welcome', 'Pick a framework', 'Name your project', 'Choose features']) {
      await screen.waitFor(title);
      look();
      await screen.press('enter');
    }
    await screen.waitForExit();
    look();
  },

  async custom(screen, look = () => {}) {
    await chooseVue(screen);
    await screen.type('shop');
    await screen.waitFor('› shop');
    look();
    await screen.press('enter');
    await screen.waitFor('Choose features');
    await screen.press('space', 'down', 'down', 'space');
    await screen.waitFor('CI workflow ✔');
    look();
    await screen.press('enter');
    await screen.waitForExit();
    look();
  },

  async invalidNameThenEscape(screen, look = () => {}) {
    await chooseVue(screen);
    await screen.type('My App');
    await screen.press('enter');
    await screen.waitFor('Use lowercase letters');
    look();
    await screen.press('escape');
    await screen.waitForExit();
    look();
  },
} satisfies Record<string, Flow>;

async function chooseVue(screen: Screen): Promise<void> {
  await screen.waitFor('Welcome');
  await screen.press('enter');
  await screen.waitFor('Pick a framework');
  await screen.press('down', 'enter');
  await screen.waitFor('Name your project');
}
