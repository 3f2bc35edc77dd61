import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

interface Manifest {
  name?: string;
  type?: string;
  dependencies?: object;
  peerDependencies?: object;
}

/** Reads each `package.json` once. */
export class Packages {
  readonly manifests: string[] = [];
  readonly #nearest = new Map<string, Manifest>();

  isModule(file: string): boolean {
    return file.endsWith('.mjs') || (file.endsWith('.js') && this.#of(dirname(file)).type === 'module');
  }

  nameOf(file: string): string {
    return this.#of(dirname(file)).name ?? 'module';
  }

  /** Its `import('ink')` would be out of sight, and would load a second Ink. */
  refuseIfItNeedsInk(file: string): void {
    const { name, dependencies, peerDependencies } = this.#of(dirname(file));
    if ('ink' in { ...dependencies, ...peerDependencies })
      throw new Error(`${name} is CommonJS and loads Ink itself.`);
  }

  #of(folder: string): Manifest {
    let manifest = this.#nearest.get(folder);
    if (manifest) return manifest;
    const file = join(folder, 'package.json');
    if (existsSync(file)) {
      this.manifests.push(file);
      manifest = JSON.parse(readFileSync(file, 'utf8')) as Manifest;
    } else
      manifest =
        dirname(folder) === folder || basename(folder) === 'node_modules' ? {} : this.#of(dirname(folder));
    this.#nearest.set(folder, manifest);
    return manifest;
  }
}
