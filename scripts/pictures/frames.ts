import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSandbox, runCli, spawnScreen } from 'inkproof/process';
import { frameToSvg } from 'inkproof/report';

const root = join(import.meta.dirname, '../..');

/** The SVG pictures, by file name. They are the same on every host. */
export async function drawPictures(): Promise<Record<string, string>> {
  const [intro, picker] = await wizardFrames();
  return {
    'wizard.svg': frameToSvg(`${intro}\n┃\n${picker}`, { title: "The example wizard's first two screens" }),
    'check.svg': frameToSvg(await renamedField(), { title: 'inkproof check names a renamed field' }),
  };
}

/** The styled frames of the wizard's intro, and its picker. */
export async function wizardFrames(): Promise<[string, string]> {
  const screen = await spawnScreen(process.execPath, [join(root, 'examples/wizard/dist/cli.js')], {
    columns: 64,
  });
  try {
    await screen.waitFor('Enter start', { timeout: 60_000 });
    const intro = screen.styled;
    await screen.press('enter');
    await screen.waitFor('❯ React');
    return [intro, screen.styled];
  } finally {
    await screen.close();
  }
}

/** The wizard's real stream, and the same with one field renamed. */
export async function wizardStreams(): Promise<{ before: string; after: string }> {
  const { stdout } = await runCli(process.execPath, [join(root, 'examples/wizard/dist/cli.js'), '--agent']);
  const after = stdout.replace(/("file_change_applied".*?)"operation"/, '$1"action"');
  return { before: stdout, after };
}

async function renamedField(): Promise<string> {
  const contract = 'contracts/wizard.contract.yaml';
  const files = {
    [contract]: readFileSync(join(root, contract), 'utf8'),
    'run.ndjson': (await wizardStreams()).after,
  };
  using sandbox = createSandbox({ files });
  const args = ['check', contract, 'run.ndjson'];
  const { stdout } = await runCli(process.execPath, [join(root, 'dist/cli/main.js'), ...args], {
    sandbox,
  });
  return `$ npx inkproof ${args.join(' ')}\n\n${stdout}`;
}
