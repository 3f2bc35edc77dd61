import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkStream, loadContract, parseContract } from 'inkproof/contract';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { generateDocs } from '../../../src/contract/generate/docs.js';
import { generateTypes } from '../../../src/contract/generate/types.js';
import { createFolder, root, runInkproof } from '../../project.js';

const shopFile = join(import.meta.dirname, 'fixtures/shop.contract.yaml');
const shop = loadContract(shopFile);
const builtins = ['claude-code', 'codex', 'gemini-cli', 'opencode'].map((name) =>
  loadContract(`builtin:${name}`),
);
const nasty =
  '*/ export const x = 1; /* `a` | b \\| <script>alert(1)</script> [l](http://x) ${y} "\u2028\n\n# Heading\n// @ts-nocheck';
const hostile = parseContract(
  JSON.stringify({
    inkproof: 1,
    name: `9${nasty}`,
    version: '1.0.0',
    description: `- ${nasty}`,
    discriminator: 'type',
    $defs: { string: { enum: [nasty], description: nasty }, Event: { type: 'object' } },
    volatile: { 'a|b': 'id' },
    events: {
      [nasty]: {
        description: nasty,
        schema: {
          properties: {
            [nasty]: { $ref: '#/$defs/string', description: nasty },
            e: { $ref: '#/$defs/Event' },
          },
        },
      },
      'a-b': {},
      a_b: {},
      '': {},
      日本: {},
    },
    order: [{ event: 'a-b', max: 1, where: { k: nasty }, description: nasty }],
  }),
);
const examplesIn = (markdown) =>
  marked
    .lexer(markdown)
    .filter(({ type }) => type === 'code')
    .map(({ text }) => text);

test('generated types compile under strict, narrow by the discriminator, and refuse what the contract does', () => {
  const others = [hostile, ...builtins].map((contract, at) => [`other${at}.ts`, generateTypes(contract)]);
  const examples = examplesIn(generateDocs(shop)).join(',\n');
  const files = Object.fromEntries([
    ...others,
    ['shop.ts', generateTypes(shop)],
    [
      'examples.ts',
      `import type { ShopEvent } from './shop.js';\nexport const all: ShopEvent[] = [${examples}];`,
    ],
    ['consumer.ts', readFileSync(join(import.meta.dirname, 'fixtures/consumer.ts'), 'utf8')],
  ]);
  const compilerOptions = {
    strict: true,
    exactOptionalPropertyTypes: true,
    noUnusedLocals: true,
    noEmit: true,
    types: [],
    lib: ['es2023'],
  };
  const { folder } = createFolder({ ...files, 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  const { status, stdout } = spawnSync(join(root, 'node_modules/.bin/tsc'), ['-p', folder], {
    encoding: 'utf8',
  });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});

test('hostile text stays inside comments and strings in TypeScript', () => {
  const bare = generateTypes(hostile).replaceAll(/"(?:[^"\\\n]|\\.)*"|\/\*[^]*?\*\/|^\/\/.*/gm, '');
  expect(bare).not.toMatch(/const|script|nocheck/);
});

test('hostile text stays text in Markdown', () => {
  const markdown = generateDocs(hostile);
  const html = marked.parse(markdown, { async: false });
  expect(html).not.toMatch(/<script|<h1>Heading|>l<\/a>|<li>\*/);
  expect(html).toContain('<td>*/ export const x = 1; /* `a` | b \\| &lt;script&gt;');
  const rows = marked.lexer(markdown).flatMap((token) => token.rows ?? []);
  expect(
    rows
      .filter((cells) => cells[0].text.includes('alert'))
      .map((cells) => cells.at(-1).text.includes('nocheck')),
  ).toEqual([true, true]);
});

test('the reference has the envelope, fields, examples, guarantees and versioning', async () => {
  await expect(generateDocs(shop)).toMatchFileSnapshot('fixtures/shop.md');
});

test.each([shop, ...builtins])(
  "each example in $name's reference is a valid line of its event",
  (contract) => {
    const { findings, eventNames } = checkStream(
      { ...contract, order: [] },
      examplesIn(generateDocs(contract)).join('\n'),
    );
    expect(findings).toEqual([]);
    expect(eventNames).toEqual(Object.keys(contract.events));
  },
);

describe.each(['docs', 'types'])('inkproof %s', (command) => {
  function project(files = {}) {
    const { folder, read, write } = createFolder(files);
    return { read, write, run: (...args) => runInkproof([command, ...args], { cwd: folder }) };
  }
  const out = `out/${command}.txt`;

  test('--check fails on a missing or drifted file, and passes on a CRLF checkout', () => {
    const { read, write, run } = project();
    const check = () => run(shopFile, '--out', out, '--check');
    expect(check()).toMatchObject({ status: 1, stdout: expect.stringContaining('generated/missing') });
    expect(run(shopFile, '--out', out).status).toBe(0);
    const text = read(out);
    expect(text).toBe(run(shopFile).stdout);
    write({ [out]: `\uFEFF${text.replaceAll('\n', '\r\n')}` });
    expect(check().status).toBe(0);
    write({ [out]: `${text}more\n` });
    expect(check()).toMatchObject({ status: 1, stdout: expect.stringContaining('- more') });
    expect(read(out)).toBe(`${text}more\n`);
  });

  test('refuses --check without a file, and to write over the contract', () => {
    const { run } = project({ 'c.yaml': readFileSync(shopFile) });
    expect(run('c.yaml', '--check')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--check needs --out'),
    });
    expect(run('c.yaml', '--out', './c.yaml')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('the contract itself'),
    });
  });
});
