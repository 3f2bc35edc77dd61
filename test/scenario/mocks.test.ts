import { createSandbox } from 'inkproof/process';
import { createMocks, defineFixtures } from 'inkproof/scenario';
import { describe, expect, test } from 'vitest';

describe('createMocks', () => {
  test('hands out a list in order and reuses the last, while a plain list is one value', async () => {
    const { call } = createMocks({ 'poll[]': ['queued', null], tags: ['a', 'b'] });
    const replies = [await call('poll'), await call('poll'), await call('poll'), await call('tags')];
    expect(replies).toEqual(['queued', null, null, ['a', 'b']]);
  });

  test('logs arguments as they were, and gives each call its own reply', async () => {
    const { call, calls } = createMocks({ user: { roles: [] } });
    const filter = { id: 1 };
    (await call<{ roles: string[] }>('user', filter, 'x')).roles.push('admin');
    filter.id = 2;
    expect(await call('user')).toEqual({ roles: [] });
    expect(calls).toEqual([
      { step: 'user', args: [{ id: 1 }, 'x'] },
      { step: 'user', args: [] },
    ]);
  });

  test('throws on an unmocked step, and again from verify', async () => {
    const mocks = createMocks({ deploy: true });
    await expect(mocks.call('deplyo')).rejects.toThrow('No mock for "deplyo". Did you mean "deploy"?');
    await expect(mocks.call('toString')).rejects.toThrow('No mock for "toString".');
    expect(mocks.verify).toThrow('No mock for "deplyo".');
  });

  test('raises faults as errors with their code', async () => {
    const { call } = createMocks({
      'api[]': [{ fault: 429 }, { fault: 'ECONNRESET' }, new RangeError('no')],
    });
    await expect(call('api')).rejects.toMatchObject({ status: 429, message: '429 Too Many Requests' });
    await expect(call('api')).rejects.toMatchObject({ code: 'ECONNRESET' });
    await expect(call('api')).rejects.toThrow(RangeError);
  });

  test('holds a timeout until the caller gives up', async () => {
    const deadline = new AbortController();
    const reply = createMocks({ api: { fault: 'timeout' } }).call('api', { signal: deadline.signal });
    deadline.abort(new Error('too slow'));
    await expect(reply).rejects.toThrow('too slow');
  });

  test('reads YAML with a BOM and CRLF, and recordings beside it', async () => {
    const sandbox = createSandbox({
      files: {
        'm/mocks.yaml': '\uFEFFbuild: { stdout: ok, exit_code: 0 }\r\n\r\nagent: { recording: run.ndjson }',
        'm/run.ndjson': '\uFEFF{"a":1}\r\n\r\n{"a":2}',
      },
    });
    const { call } = createMocks(sandbox.path('m/mocks.yaml'));
    expect(await call('build')).toEqual({ stdout: 'ok', exit_code: 0 });
    expect(await call('agent')).toEqual([{ a: 1 }, { a: 2 }]);
  });

  test.each([
    ['b[]: 1', 'mocks.yaml:2:1: "b[]" has to be a list of at least one value.'],
    ['b[]: []', 'mocks.yaml:2:1: "b[]" has to be a list of at least one value.'],
    ['a[]: [1]', 'mocks.yaml:2:1: give "a" or "a[]", not both.'],
    ['b: { fault: timeuot }', 'mocks.yaml:2:1: in "b", "timeuot" is no fault.'],
    ['b: { stdout: x, exitCode: 1 }', 'write exit_code, not exitCode.'],
    ['b: { recording: gone.ndjson }', 'gone.ndjson does not exist.'],
  ])('refuses %s', (line, message) => {
    const sandbox = createSandbox({ files: { 'mocks.yaml': `a: 1\n${line}\n` } });
    expect(() => createMocks(sandbox.path('mocks.yaml'))).toThrow(message);
  });
});

describe('defineFixtures', () => {
  const gh = defineFixtures({ opened: { pull_request: { number: 1, labels: ['bug'] } } });

  test('gives a fresh copy with overrides', () => {
    gh.opened().pull_request.labels.push('changed');
    expect(gh.opened({ 'pull_request.number': 42 })).toEqual({
      pull_request: { number: 42, labels: ['bug'] },
    });
  });

  test('refuses a path that does not exist', () => {
    // @ts-expect-error The path is misspelled.
    expect(() => gh.opened({ 'pull_request.nubmer': 42 })).toThrow(
      'Cannot set "pull_request.nubmer" in the fixture "opened": pull_request has no "nubmer". Did you mean "number"?',
    );
  });
});
