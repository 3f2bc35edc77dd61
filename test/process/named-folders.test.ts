import { createSandbox, runCli } from 'inkproof/process';
import { expect, onTestFinished, test, vi } from 'vitest';

test.each(['', 'test/deep'])('<PROJECT> is the same folder for tests that start in "%s"', async (start) => {
  const project = createSandbox({ files: { 'package.json': '{}', 'test/deep/': '' } });
  const cwd = vi.spyOn(process, 'cwd').mockReturnValue(project.path(start));
  onTestFinished(() => cwd.mockRestore());
  const run = await runCli('node', ['-p', 'process.argv[1]', project.path('test/deep/a.txt')]);
  expect(run.redactedStdout).toBe('<PROJECT>/test/deep/a.txt\n');
});
