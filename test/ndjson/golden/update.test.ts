import { describe, expect, test } from 'vitest';
import { A, B, C, ndjson, TOKEN } from '../redacted.js';
import { goldenFile, inTurn } from './golden-file.js';

describe('-u', () => {
  test('keeps the bytes of lines that match, and the edits in a line that changed', async () => {
    const stored =
      '\uFEFF{ "type": "a", "n": "<ANY>" }\r\n\r\n{"n":"<NUMBER>","text":"took <ANY> for a","type":"b"}\r\n';
    const golden = goldenFile(stored);
    expect(
      await golden.accept([
        { type: 'a', n: 1 },
        { type: 'b', n: 2, text: 'took long for b' },
      ]),
    ).toEqual([]);
    expect(golden.read()).toBe(stored.replace('for a', 'for b'));
  });

  test('drops an edit that no longer matches in every run', async () => {
    const golden = goldenFile(ndjson({ n: '<PORT>', step: 1 }));
    await golden.accept(inTurn([{ n: 80, step: 2 }], [{ n: 0, step: 2 }]));
    expect(golden.read()).toBe(ndjson({ n: '<NUMBER>', step: 2 }));
  });

  test('renumbers no ID for an inserted event, and names a known ID as the golden does', async () => {
    const golden = goldenFile(ndjson({ id: '<UUID_1>', step: 'a' }, { id: '<UUID_2>', step: 'b' }));
    await golden.accept([
      { id: C, next: B, step: 'new' },
      { id: A, step: 'a' },
      { id: B, step: 'b' },
    ]);
    expect(golden.read()).toBe(
      ndjson(
        { id: '<UUID_3>', next: '<UUID_2>', step: 'new' },
        { id: '<UUID_1>', step: 'a' },
        { id: '<UUID_2>', step: 'b' },
      ),
    );
  });

  test("knows the golden's ID where measuring would leave its prefix literal", async () => {
    const golden = goldenFile(ndjson({ call: '<ID_1>' }));
    await golden.accept(
      inTurn(...['x7a', 'k2b', 'p9c'].map((id) => [{ call: `call_${id}` }, { done: `call_${id}` }])),
    );
    expect(golden.read()).toBe(ndjson({ call: '<ID_1>' }, { done: '<ID_1>' }));
  });

  test('changes one line of an unordered block, whatever order the run had', async () => {
    const rules = { $unordered: { all: { where: { type: 'test' } } } };
    const tests = (text) =>
      text.split(' ').map((word) => ({ name: word[0], ok: word[1] === '+', type: 'test' }));
    const golden = goldenFile(ndjson(...tests('c+ a+ b+')), { rules });
    await golden.accept(tests('b+ c+ a-'));
    expect(golden.read()).toBe(ndjson(...tests('c+ a- b+')));
  });

  test('keeps the edits in a list that grew', async () => {
    const golden = goldenFile(ndjson({ list: [{ a: '<ANY>' }, { b: '<ANY>' }] }));
    await golden.accept([{ list: [{ a: 1 }, 'new', { b: 2 }] }]);
    expect(golden.read()).toBe(ndjson({ list: [{ a: '<ANY>' }, 'new', { b: '<ANY>' }] }));
  });

  test('takes a secret out of a golden that matches', async () => {
    const events = [{ n: 1, text: `use ${TOKEN}` }];
    const golden = goldenFile(ndjson({ ...events[0], n: '<ANY>' }));
    await golden.accept(events);
    expect(golden.read()).toBe(ndjson({ n: '<ANY>', text: 'use <SECRET>' }));
  });

  test('keeps the edits on the side of a merge conflict that matches', async () => {
    const golden = goldenFile('<<<<<<< HEAD\n{"a":"<ANY>"}\n=======\n{"b":2}\n>>>>>>> other\n');
    expect(await golden.check('{"a":1}')).toEqual([expect.stringContaining('The golden cannot be read')]);
    await golden.accept('{"a":1}');
    expect(golden.read()).toBe('{"a":"<ANY>"}\n');
  });
});

test.for([
  ['notes.md', 'my notes\n', false],
  ['notes.ndjson', 'my notes\n', false],
  ['package.json', '{"name":"mine"}\n', false],
  ['tsconfig.json', '{\n  "strict": true\n}\n', false],
  ['.nvmrc', '20\n', false],
  ['run.ndjson', '{"a":\n', true],
  ['run.golden', '{"a":2}\n', true],
  ['run.json', '{"at":"<TS>"}\n', true],
  ['run.txt', '', true],
] as const)('-u over %s holding %j writes: %s', async ([name, stored, isWritten]) => {
  const golden = goldenFile(stored, {}, name);
  const findings = await golden.accept('{"a":1}');
  expect([findings, golden.read()]).toEqual(
    isWritten ? [[], '{"a":1}\n'] : [['This file is no golden, so it is never overwritten.'], stored],
  );
});
