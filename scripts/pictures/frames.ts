import { join } from 'node:path';
import { Box, Text } from 'ink';
import { renderSnapshot } from 'inkproof';
import { assertFits } from 'inkproof/assert';
import { runCli, spawnScreen } from 'inkproof/process';
import { frameToSvg } from 'inkproof/report';
import { createElement } from 'react';

const root = join(import.meta.dirname, '../..');

/** The SVG pictures, by file name. They are the same on every host. */
export function drawPictures(): Record<string, string> {
  const title = 'A failed test shows a question that the layout has lost';
  return { 'finding.svg': frameToSvg(lostQuestion(), { title }) };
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

/** What `toFit` says of a dialog whose box is too low for its text. */
function lostQuestion(): string {
  const lines = ['Delete the database?', 'This cannot be undone.', 'y yes · n no'];
  const texts = lines.map((line) => createElement(Text, null, line));
  const dialog = createElement(Box, { borderStyle: 'round', flexDirection: 'column', height: 4 }, ...texts);
  try {
    assertFits(renderSnapshot(dialog, { columns: 40 }));
  } catch (error) {
    return (error as Error).message;
  }
  throw new Error('The dialog fits, so there is no finding to draw.');
}
