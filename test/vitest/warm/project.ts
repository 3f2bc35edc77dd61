import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { createFolder, root } from '../../project.js';

/** A project with a copy of inkproof, as a user has it. vitest would take a linked one for the project's own source. */
export function createWarmProject(files, test = {}) {
  const project = createFolder(
    {
      'package.json': '{ "type": "module" }',
      'vitest.config.js': `import { inkproof } from 'inkproof/plugin';
        import { BaseSequencer } from 'vitest/node';
        class ByName extends BaseSequencer {
          sort = (files) => files.toSorted((a, b) => (a.moduleId < b.moduleId === !process.env.REVERSE ? -1 : 1));
        }
        export default {
          plugins: process.env.NO_PLUGIN ? [] : [inkproof({ warm: !process.env.FRESH })],
          test: { maxWorkers: 1, minWorkers: 1, sequence: { sequencer: ByName }, ...${JSON.stringify(test)} },
        };`,
      ...files,
    },
    join(root, '.scratch'),
  );
  for (const name of ['package.json', 'dist'])
    cpSync(join(root, name), project.path(`node_modules/inkproof/${name}`), { recursive: true });
  project.link('node_modules/.bin/vitest', join(root, 'node_modules/vitest/vitest.mjs'));
  return project;
}

/** The files of a package that only a test project has. */
export const packageOf = (name: string, type: string, main: string) => ({
  [`node_modules/${name}/package.json`]: JSON.stringify({ name, type }),
  [`node_modules/${name}/index.js`]: main,
});

/** Prints the worker that a file runs in, in a form that `workersIn` reads. */
export const naming =
  "import 'inkproof'; import { threadId } from 'node:worker_threads'; console.log(`worker ${process.pid}-${threadId}`);\n";
export const workersIn = (output: string) => output.match(/^worker \S+/gm) ?? [];
