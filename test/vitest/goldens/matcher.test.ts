import { cpSync, existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createInstalledProject } from '../../project.js';

describe('toMatchNdjson, in a real vitest', () => {
  function setUp() {
    const project = createInstalledProject({});
    cpSync(join(import.meta.dirname, 'fixtures/matcher'), project.path('test'), { recursive: true });
    function vitest(args, env = {}) {
      const { status } = project.runSync(
        `vitest run --testTimeout=60000 --reporter=json --outputFile=report.json ${args.join(' ')}`,
        env,
      );
      const { testResults, snapshot } = JSON.parse(project.read('report.json'));
      const tests = Object.fromEntries(testResults[0].assertionResults.map((one) => [one.title, one]));
      return { status, tests, snapshot };
    }
    return { vitest, golden: project.path('test/goldens/text.ndjson') };
  }

  test('a golden is written outside CI, fails on a change, and is accepted with -u', () => {
    const { vitest, golden } = setUp();
    const inCi = vitest(['run.test'], { CI: 'true', OPERATION: 'create' });
    expect(inCi.tests.text.failureMessages[0]).toContain('The golden does not exist yet.');
    expect(inCi.tests.text.failureMessages[0]).toContain('cannot be compared with test/goldens/text.ndjson');
    expect(inCi.tests.text.failureMessages[0]).not.toContain(golden);
    expect(existsSync(golden)).toBe(false);

    expect(vitest(['run.test'], { OPERATION: 'create' })).toMatchObject({
      status: 0,
      snapshot: { added: 3 },
    });
    const stored =
      '{"at":"<TS:iso>","id":"<UUID_1>","nonce":"<NUMBER>","operation":"create","type":"applied"}\n';
    expect(readFileSync(golden, 'utf8')).toBe(stored);
    expect(readFileSync(golden.replace('text.ndjson', 'job.ndjson'), 'utf8')).toBe(stored);

    const { tests } = vitest(['run.test'], { OPERATION: 'modify' });
    expect(tests.text.failureMessages[0]).toMatch(
      /text\.ndjson\n\n +line 1 +applied .*\n +operation "create" → "modify"\n\n.*vitest -u/,
    );
    expect(tests.text.meta.inkproofGoldens).toMatchObject([
      { path: golden, findings: [{ expected: '"create"', seen: '"modify"' }] },
    ]);
    expect(tests.stream).toMatchObject({ status: 'passed', meta: { inkproofGoldens: [{ findings: [] }] } });

    expect(vitest(['run.test', '-u'], { CI: 'true', OPERATION: 'modify' }).status).toBe(0);
    expect(readFileSync(golden, 'utf8')).toBe(stored.replace('create', 'modify'));
  });

  test('-u accepts no broken stream, and concurrent tests keep their own records', () => {
    const { tests } = setUp().vitest(['misuse', '-u']);
    expect(tests.empty.failureMessages[0]).toContain('The stream has no events.');
    expect(tests.malformed.meta.inkproofGoldens[0].findings).toMatchObject([
      { rule: 'stream/malformed', line: 2 },
    ]);
    expect(tests.not.failureMessages[0]).toContain('cannot be used with .not');
    expect(tests.option.failureMessages[0]).toContain('unknown option "rule". Did you mean "rules"?');
    expect(tests.result.failureMessages[0]).toMatch(/Did you mean its stdout\?[^]*misuse\.test/);
    const goldens = [tests.first, tests.second].map(({ meta }) =>
      meta.inkproofGoldens?.map(({ path }) => basename(path)),
    );
    expect(goldens).toEqual([['first.ndjson'], ['second.ndjson']]);
  });

  test('a failure that is not awaited still fails the run', () => {
    const { status, tests } = setUp().vitest(['unawaited'], { CI: 'true' });
    expect(tests.unawaited.meta.inkproofGoldens[0].findings).toMatchObject([{ rule: 'golden/missing' }]);
    expect(status).toBe(1);
  });
});
