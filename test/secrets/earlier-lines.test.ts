import { Readable } from 'node:stream';
import { checkStream } from 'inkproof/contract';
import { diffNdjson, redactNdjsonStream } from 'inkproof/ndjson';
import { createSandbox, runCli } from 'inkproof/process';
import { describe, expect, test } from 'vitest';
import { contractOf } from '../contract/streams.js';
import { inkproofBin } from '../project.js';

const events = { a: { schema: { properties: { code: { type: 'number' } } } } };
const contract = contractOf({ events });
const password = 'horse-battery-9';
// A finding quotes 80 characters, which ends inside the password unless that is masked first.
const faulty = JSON.stringify({ type: 'a', code: `${'x'.repeat(68)} ${password}` });
const filler = '{"type":"a"}\n'.repeat(10_000);

test.each([
  ['a field', JSON.stringify({ type: 'a', password })],
  ['a text', JSON.stringify({ type: 'a', log: `DB_PASSWORD=${password}` })],
  ['a line of text', `DB_PASSWORD=${password}`],
  ['a line of text that starts with a brace', `{ DB_PASSWORD=${password} }`],
])(
  'a finding masks a copy of a password from %s far above it, however the stream is given',
  async (_, first) => {
    const text = `${first}\n${filler}${faulty}`;
    const options = { textLines: true };

    const { findings } = checkStream(contract, text, options);

    expect(findings.map(({ seen }) => seen)).toEqual([`"${'x'.repeat(68)} <SECRET>"`]);
    expect(checkStream(contract, Buffer.from(text), options).findings).toEqual(findings);
    expect((await checkStream(contract, Readable.from([text]), options)).findings).toEqual(findings);
  },
);

test('so does a finding of the command', async () => {
  const sandbox = createSandbox({
    files: {
      'app.contract.json': JSON.stringify({
        inkproof: 1,
        name: 'app',
        version: '1.0.0',
        discriminator: ['type'],
        events,
      }),
      'run.ndjson': `${JSON.stringify({ type: 'a', password })}\n${filler}${faulty}\n${filler}`,
    },
  });

  const { stdout } = await runCli(
    process.execPath,
    [inkproofBin, 'check', 'app.contract.json', 'run.ndjson'],
    { sandbox },
  );

  expect(stdout).toContain('x <SECRET>"');
});

describe('a copy far above the event that names the secret', () => {
  const stream = `{"log":"trying ${password}"}\n${filler}{"password":"${password}"}\n`;

  test('is masked in a redacted stream and in a diff', () => {
    expect(redactNdjsonStream(stream)[0]).toEqual({ log: 'trying <SECRET>' });
    expect(diffNdjson(stream, stream.replace('trying', 'using'))).toMatchObject([
      { line: 1, message: 'log "trying <SECRET>" → "using <SECRET>"' },
    ]);
  });

  test('is masked by the command, in a file', async () => {
    const sandbox = createSandbox({ files: { 'run.ndjson': stream } });
    const { events } = await runCli(process.execPath, [inkproofBin, 'redact', 'run.ndjson'], { sandbox });
    expect(events[0]).toEqual({ log: 'trying <SECRET>' });
  });

  test('stays if a rule says that the field is no secret', () => {
    expect(redactNdjsonStream(stream, { rules: { password: 'keep' } })[0].log).toBe(`trying ${password}`);
  });
});
