import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installPackages } from './installed.js';

const FILES = 20;

export interface AppKind {
  tool: 'inkproof' | 'peer';
  isHeavy: boolean;
  /** Members of the `test` config. */
  config?: object;
}

/** An app of twenty screens, each with five snapshot tests beside it. */
export function writeApp(folder: string, { tool, isHeavy, config = {} }: AppKind): string {
  const write = (name: string, text: string): void => writeFileSync(join(folder, name), text);
  mkdirSync(join(folder, 'src'), { recursive: true });
  installPackages(folder);
  write('package.json', '{ "type": "module" }');
  write('tsconfig.json', '{ "compilerOptions": { "jsx": "react-jsx" } }');
  const plugin =
    tool === 'inkproof' ? ["import { inkproof } from 'inkproof/plugin';", 'inkproof()'] : ['', ''];
  write(
    'vitest.config.ts',
    `${plugin[0]}\nexport default { plugins: [${plugin[1]}], test: ${JSON.stringify(config)} };`,
  );
  write(
    'src/describe.ts',
    isHeavy ? heavy : 'export const describe = (name: string): string => `about ${name}`;',
  );
  write('src/frame.ts', tool === 'inkproof' ? ours : peers);
  for (let index = 0; index < FILES; index++) {
    write(`src/Screen${index}.tsx`, screen(index));
    write(`src/Screen${index}.snap.test.tsx`, tests(index));
  }
  return folder;
}

const heavy = `
import { configureStore } from '@reduxjs/toolkit';
import axios from 'axios';
import { marked } from 'marked';
import { parse } from 'yaml';
import { z } from 'zod';

export const client = axios.create();
export const store = configureStore({ reducer: (state = {}) => state });
const Item = z.object({ name: z.string() });
export const describe = (name: string): string => marked.parseInline('about ' + Item.parse(parse('name: ' + name)).name) as string;
`;

const ours = `
import { renderSnapshot } from 'inkproof';
export const frameOf = (element) => renderSnapshot(element, { columns: 100 }).frame;
`;

const peers = `
import { render } from 'ink-testing-library';
import { act } from 'react';
import stripAnsi from 'strip-ansi';
globalThis.IS_REACT_ACT_ENVIRONMENT = true;
export function frameOf(element) {
  let app;
  act(() => void (app = render(element)));
  const frame = stripAnsi(app.lastFrame());
  act(() => app.unmount());
  return frame;
}
`;

const screen = (index: number): string => `
import { Box, Text } from 'ink';
import { useEffect, useState } from 'react';
import { describe } from './describe.js';

export function Screen({ items }: { items: number }) {
  const [title, setTitle] = useState('Loading');
  useEffect(() => setTitle('Screen ${index}'), []);
  return (
    <Box borderStyle="round" flexDirection="column" paddingX={1}>
      <Text bold>{title}</Text>
      {Array.from({ length: items }, (_, row) => <Text key={row}><Text color="cyan">❯</Text> item-{row} {describe('item-' + row)}</Text>)}
    </Box>
  );
}
`;

const tests = (index: number): string => `
import { expect, test } from 'vitest';
import { frameOf } from './frame.js';
import { Screen } from './Screen${index}.js';

test.each([1, 2, 3, 4, 5])('with %i items', (items) => {
  expect(frameOf(<Screen items={items} />)).toMatchSnapshot();
});
`;
