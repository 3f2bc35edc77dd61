import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import type { TestModule } from 'vitest/node';
import { relativePathOf } from '../../host/runners/vitest.js';

/** The test file on this machine. A merged report holds the paths of the machine that ran it. */
export function localFileOf(module: TestModule): string {
  return resolve(module.project.config.root, relativePathOf(module));
}

/** A path that a test recorded, on this machine. */
export function localPath(module: TestModule, path: string): string {
  return resolve(localFileOf(module), relative(module.moduleId, path));
}

/** The folders beside a test file whose name says that they hold goldens. */
export function goldenFoldersOf(module: TestModule): string[] {
  return ['goldens', '__goldens__']
    .map((name) => join(dirname(localFileOf(module)), name))
    .filter(existsSync);
}
