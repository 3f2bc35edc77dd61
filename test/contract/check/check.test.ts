import { Readable } from 'node:stream';
import fc from 'fast-check';
import { checkStream } from 'inkproof/contract';
import { describe, expect, test } from 'vitest';
import { check, contractOf, ndjson } from '../streams.js';

const events = { start: {}, finish: {} };

describe('names', () => {
  test('join only the discriminator values that are present', () => {
    const contract = contractOf({
      discriminator: ['type', 'data.event'],
      events: { log: {}, 'run/end': {}, 30: {} },
    });
    const stream = ndjson(
      { type: 'run', data: { event: 'end' } },
      { type: 'log', data: null },
      { data: { event: 30 } },
    );
    expect(checkStream(contract, stream)).toEqual({
      ok: true,
      findings: [],
      eventCount: 3,
      eventNames: ['run/end', 'log', '30'],
    });
  });

  test('an unknown event fails by default, with a suggestion', () => {
    expect(check({ events }, ndjson('finsh', 'constructor'))).toEqual([
      '1 event/unknown: The contract has no event "finsh". Did you mean "finish"?',
      '2 event/unknown: The contract has no event "constructor".',
    ]);
  });

  test('a tolerated unknown event may trail the last one, but must fit the envelope', () => {
    const body = {
      events,
      envelope: { properties: { v: { const: 1 } } },
      order: [{ event: 'finish', last: true }],
    };
    const warned = checkStream(contractOf({ ...body, unknownEvents: 'warning' }), ndjson('finish', 'novel'));
    expect(warned).toMatchObject({ ok: true, findings: [{ rule: 'event/unknown', severity: 'warning' }] });
    expect(check({ ...body, unknownEvents: 'ignore' }, ndjson('finish', { type: 'novel', v: 2 }))).toEqual([
      '2 schema/const: v should be 1, but is 2.',
    ]);
  });

  test('an event without a name fails under any policy', () => {
    expect(check({ events, unknownEvents: 'ignore' }, ndjson({ kind: 'start' }))).toEqual([
      '1 event/unnamed: This event has no name: it has no text at type.',
    ]);
  });
});

test("an event's own version has to be the contract's", () => {
  const body = { versionField: 'v', events: { start: { version: 2 }, finish: {} } };
  expect(check(body, ndjson({ type: 'start', v: 2 }, 'finish'))).toEqual([]);
  expect(check(body, ndjson({ type: 'start', v: 1 }))).toEqual([
    "1 event/version: v should be 2, this event's version in the contract, but is 1.",
  ]);
  expect(check(body, ndjson('start'))).toHaveLength(1);
});

test('sizes are counted in bytes', () => {
  const line = ndjson({ type: 'start', x: 'éé' });
  expect(check({ events, limits: { maxLineBytes: 27 } }, line)).toEqual([]);
  expect(check({ events, limits: { maxLineBytes: 26 } }, line)).toEqual([
    '1 size/line: The line should be at most 26 bytes, but is 27 bytes.',
  ]);
  expect(check({ events: { start: { maxLineBytes: 99 } }, limits: { maxLineBytes: 1 } }, line)).toEqual([]);
  expect(check({ events, limits: { maxEvents: 2, maxStreamBytes: 30 } }, line.repeat(4))).toEqual([
    '2 size/stream: The stream should be at most 30 bytes, but with this line it is 54 bytes.',
    '3 size/events: The stream should be at most 2 events, but with this line it is 3 events.',
  ]);
});

describe('input', () => {
  test.each(['', '\n\n', '\ufeff'])('%j is an empty stream, which fails', (stream) => {
    expect(check({ events }, stream)).toEqual([
      'undefined stream/empty: The stream is empty: it has no events.',
    ]);
  });

  test('a malformed line is a finding, and checking goes on', () => {
    expect(
      check({ events }, 'Welcome!\n42\n{"type":"other"}\n{"type":"sta').map((text) => text.split(':')[0]),
    ).toEqual(['1 stream/malformed', '2 stream/not-object', '3 event/unknown', '4 stream/malformed']);
  });

  test('bytes cut anywhere give the result of the whole', async () => {
    const contract = contractOf({ events });
    const bytes = Buffer.from('\ufeff{"type":"start","x":"😀\u2028"}\r\n\r\n{"type":"é"}');
    const property = fc.asyncProperty(fc.nat(bytes.length), async (cut) => {
      const result = await checkStream(
        contract,
        Readable.from([bytes.subarray(0, cut), bytes.subarray(cut)]),
      );
      expect(result).toMatchObject({ eventCount: 2, findings: [{ line: 3, event: 'é' }] });
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test('what is not a stream, and an unknown option, throw', () => {
    const contract = contractOf({ events });
    expect(() => checkStream(contract, { stdout: '' })).toThrow('Did you mean its stdout?');
    expect(() => checkStream(contract, undefined)).toThrow('the stream must be a string');
    expect(() => checkStream(contract, '', { fiel: 'a' })).toThrow('unknown option "fiel"');
  });
});

describe('many findings', () => {
  test('repeats fold into the first', () => {
    const contract = contractOf({ events: { start: { schema: { required: ['id'] } } } });
    expect(checkStream(contract, ndjson('start').repeat(500)).findings).toMatchObject([
      { line: 1, count: 500 },
    ]);
  });

  test('those past the cap are counted, and warnings never crowd an error out', () => {
    const contract = contractOf({ events, unknownEvents: 'warning' });
    expect(checkStream(contract, ndjson('a', 'b', 'c', 'd', {}), { maxFindings: 2 })).toMatchObject({
      ok: false,
      findings: [
        { event: 'a' },
        { event: 'b' },
        { rule: 'event/unnamed' },
        { message: '2 more left out, past the cap of 2.' },
      ],
    });
  });
});

describe('toSatisfyContract', () => {
  const turn = ndjson('turn.started', {
    type: 'turn.completed',
    usage: { input_tokens: 1, output_tokens: 1 },
  });

  test('takes a contract, a path or a bundled name', () => {
    expect(ndjson('start')).toSatisfyContract(contractOf({ events }));
    expect(turn).toSatisfyContract('contracts/builtin/codex.contract.yaml');
    expect(ndjson({ type: 'thread.started', thread_id: 'a' }) + turn).toSatisfyContract(
      '../fixtures/small-codex.contract.yaml',
    );
    expect(Buffer.from(turn)).toSatisfyContract('builtin:codex');
    expect(turn).not.toSatisfyContract('builtin:gemini-cli');
  });

  test('fails at once for a string, with the findings', () => {
    expect(() => expect(ndjson('turn.started')).toSatisfyContract('builtin:codex')).toThrow(
      /Expected the stream to satisfy builtin:codex\n\n {2}line 1 {2}turn.started {2}order\/ended-early/,
    );
  });

  test('is awaited for an async stream', async () => {
    await expect(Readable.from([turn])).toSatisfyContract('builtin:codex');
    await expect(expect(Readable.from([''])).toSatisfyContract('builtin:codex')).rejects.toThrow(
      'stream/empty',
    );
  });

  test('a missing contract fails even under not', () => {
    expect(() => expect(turn).not.toSatisfyContract('nowhere.yaml')).toThrow('no such contract file');
    expect(() => expect(turn).not.toSatisfyContract(undefined)).toThrow(
      'toSatisfyContract needs a contract, as in',
    );
    expect(() => expect(turn).toSatisfyContract('builtin:claude')).toThrow(
      'Did you mean "builtin:claude-code"?',
    );
  });
});
