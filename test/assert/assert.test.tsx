import { AssertionError } from 'node:assert';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { Text } from 'ink';
import { renderSnapshot } from 'inkproof';
import { assertFits, assertMatchesGolden, assertSatisfiesContract } from 'inkproof/assert';
import { expect, test } from 'vitest';
import { createProject, runNode } from '../project.js';

async function errorOf(check: () => unknown) {
  try {
    await check();
  } catch (error) {
    return error;
  }
  throw new Error('The check passed.');
}

test("assertFits throws the matcher's message, from the test's line", async () => {
  assertFits(renderSnapshot(<Text>short</Text>));
  const tall = renderSnapshot(<Text>{'a\nb\nc\nd'}</Text>, { rows: 2 });
  const error = await errorOf(() => assertFits(tall));
  expect(error).toBeInstanceOf(AssertionError);
  expect(error.message).toContain('The screen does not fit 80×2.');
  expect(error.message).toBe((await errorOf(() => expect(tall).toFit())).message);
  expect(error.stack.match(/^ +at .*/m)[0]).toContain('assert.test.tsx');
  expect(() => assertFits(tall.frame)).toThrow('assertFits needs a screen');
});

test('assertMatchesGolden writes only what its update mode allows', async () => {
  const golden = join(createProject({}).folder, 'goldens/run.ndjson');
  const missing = await errorOf(() => assertMatchesGolden('{"step":"a"}', golden, { update: 'none' }));
  expect(missing.message).toContain('The golden does not exist yet.');
  expect(existsSync(golden)).toBe(false);

  await assertMatchesGolden(Readable.from(['{"step"', ':"a"}']), pathToFileURL(golden), { update: 'new' });
  const changed = await errorOf(() => assertMatchesGolden('{"step":"b"}', golden, { update: 'new' }));
  expect(changed).toBeInstanceOf(AssertionError);
  expect(changed.message).toContain('step "a" → "b"');
  expect(changed.stack.match(/^ +at .*/m)[0]).toContain('assert.test.tsx');

  await assertMatchesGolden([{ step: 'b' }], golden, { update: 'all' });
  expect(readFileSync(golden, 'utf8')).toBe('{"step":"b"}\n');
  await expect(assertMatchesGolden('{}', golden, { update: true })).rejects.toThrow('update must be');
  await expect(assertMatchesGolden('{}', '')).rejects.toThrow("needs a golden's path");
});

test.for([
  ['true', { status: 1, isWritten: false }],
  ['false', { status: 0, isWritten: true }],
  ['0', { status: 0, isWritten: true }],
] as const)('with CI=%s, a script whose golden is missing ends with %j', async ([CI, expected]) => {
  const project = createProject({
    'check.js': `import { assertMatchesGolden } from 'inkproof/assert';
      await assertMatchesGolden('{"step":"a"}', 'run.ndjson');`,
  });
  const { status } = await runNode(['check.js'], { cwd: project.folder, env: { CI } });
  expect({ status, isWritten: project.has('run.ndjson') }).toEqual(expected);
});

test('assertMatchesGolden keeps a character that is split between two chunks of bytes', async () => {
  const project = createProject({});
  const bytes = Buffer.from('{"a":"é"}');
  const stream = Readable.from([bytes.subarray(0, 7), bytes.subarray(7)]);
  await assertMatchesGolden(stream, project.path('run.ndjson'), { update: 'new' });
  expect(project.read('run.ndjson')).toBe('{"a":"é"}\n');
});

test('assertMatchesGolden refuses a misspelled option by its own name, and writes nothing', async () => {
  const project = createProject({});
  await expect(
    assertMatchesGolden('{}', project.path('run.ndjson'), { update: 'new', rule: {} }),
  ).rejects.toThrow('assertMatchesGolden: unknown option "rule". Did you mean "rules"?');
  expect(project.has('run.ndjson')).toBe(false);
});

test('assertSatisfiesContract is synchronous for text, and a promise for a stream', async () => {
  const { folder } = createProject({ 'app.contract.yaml': CONTRACT });
  const contract = join(folder, 'app.contract.yaml');
  expect(assertSatisfiesContract('{"type":"done"}\n', contract)).toBeUndefined();
  const { message } = await errorOf(() => expect('{"type":"other"}\n').toSatisfyContract(contract));
  expect(message).toContain('Expected the stream to satisfy');
  expect(() => assertSatisfiesContract('{"type":"other"}\n', contract)).toThrow(message);
  await expect(assertSatisfiesContract(Readable.from(['{"type":"other"}\n']), contract)).rejects.toThrow(
    message,
  );
});

const CONTRACT = 'inkproof: 1\nname: app\nversion: 1.0.0\ndiscriminator: [type]\nevents:\n  done: {}\n';
