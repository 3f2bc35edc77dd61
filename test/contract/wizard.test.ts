import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createSandbox, runCli } from 'inkproof/process';
import { expect, test } from 'vitest';
import { root } from '../project.js';

test("a field renamed in the wizard's emitter fails the check, with its event, line and name", async () => {
  const sandbox = createSandbox();
  for (const path of ['contracts', 'examples/wizard/dist', 'examples/wizard/package.json']) {
    cpSync(join(root, path), sandbox.path(path), { recursive: true });
  }
  symlinkSync(join(root, 'node_modules'), sandbox.path('node_modules'), 'junction');
  const check = () =>
    runCli(process.execPath, [join(root, 'dist/cli/main.js'), 'check', '-s', 'happy-path', '-u'], {
      sandbox,
    });
  expect((await check()).exitCode).toBe(0);

  const emitter = 'examples/wizard/dist/emitter.js';
  sandbox.write({
    [emitter]: sandbox.read(emitter).replace(/(event: 'file_change_applied',\s+)path:/, '$1file:'),
  });
  const { exitCode, stdout } = await check();
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(
    /line \d+ {2}result\/file_change_applied {2}schema\/required\n +data\.path is missing\. Is data\.file its new name\?/,
  );
});
