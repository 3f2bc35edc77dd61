// What `npm start` shows: both faces of examples/wizard, as its tests see them.
import 'inkproof/register';
import { join } from 'node:path';
import { explore, formatRedactedNdjson, redactNdjsonStream, renderScreen, type Screen } from 'inkproof';
import { createSandbox, runCli } from 'inkproof/process';
import { createWizardStore } from '../examples/wizard/src/store.js';
import { Wizard } from '../examples/wizard/src/Wizard.js';

const root = join(import.meta.dirname, '..');

await showScreens();
await showMap();
await showStream();
await showCheck();

async function showScreens(): Promise<void> {
  heading('1. Screens: the wizard in real Ink, driven by keys, with no sleeps');
  const sandbox = createSandbox();
  const store = createWizardStore({ cwd: sandbox.cwd });
  const screen = await renderScreen(<Wizard store={store} />, store, { columns: 72 });
  show('the first frame', screen);
  await screen.press('enter', 'down');
  show("press('enter', 'down')", screen);
  await screen.press('enter');
  await screen.type('My App');
  await screen.press('enter');
  show("press('enter'), type('My App'), press('enter')", screen);
  await screen.press(...Array.from('My App', () => 'backspace'));
  await screen.type('shop');
  await screen.press('enter', 'enter');
  await screen.waitForExit();
  show('a better name, then waitForExit()', screen);
  await screen.close();
  sandbox.close();
}

async function showMap(): Promise<void> {
  heading('2. The explorer: one call walks the whole wizard');
  const map = await explore(({ folder }) => <Wizard store={createWizardStore({ cwd: folder })} />, {
    sizes: [[72, 24]],
    steps: 1500,
  });
  console.log(`${map.outline}\n\n${map.summary}`);
}

async function showStream(): Promise<void> {
  heading('3. The stream: wizard --agent, with times, IDs and paths made stable');
  const sandbox = createSandbox();
  const wizard = join(root, 'examples/wizard/dist/cli.js');
  const run = await runCli(process.execPath, [wizard, '--agent', '--install-dir', sandbox.cwd], { sandbox });
  if (run.exitCode !== 0) throw new Error(`The wizard failed:\n${run.stdout}${run.stderr}`);
  process.stdout.write(formatRedactedNdjson(redactNdjsonStream(run.stdout, { installDir: sandbox.cwd })));
  sandbox.close();
}

async function showCheck(): Promise<void> {
  heading('4. The contract: inkproof check');
  const run = await runCli(process.execPath, [join(root, 'dist/cli/main.js'), 'check'], { cwd: root });
  process.stdout.write(run.stdout + run.stderr);
  process.exitCode = run.exitCode ?? 2;
}

function heading(text: string): void {
  console.log(`\n${text}\n${'─'.repeat(text.length)}\n`);
}

function show(steps: string, screen: Screen): void {
  const rows = screen.frame.split('\n').map((row) => `  │ ${row}`);
  console.log([`  ┌─ ${steps}`, ...rows, '  └─', ''].join('\n'));
}
