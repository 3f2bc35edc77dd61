import type { TestProject } from 'vitest/node';
import { viteOf } from '../../host/runners/vitest.js';
import { pluginOf } from './projects.js';

/** Hands the vitest instance to the plugin. vitest runs the root's global set-up even when the root has projects. */
export default async function setup(project: Partial<TestProject>): Promise<void> {
  // vitest 2.1 passes no project, and has reached the plugin another way.
  if (!project.vitest) return;
  await pluginOf(viteOf(project as TestProject).config)?.api.join(project.vitest);
}
