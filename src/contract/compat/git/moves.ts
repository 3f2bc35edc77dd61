import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, resolve, sep } from 'node:path';
import { isObject } from '../../../json/value.js';
import { parseYaml } from '../../../json/yaml.js';
import { InputError } from '../../../messages/input-error.js';
import { contractFilePattern } from '../../document/find.js';
import type { Revision } from './revision.js';

/** A contract that the revision has and the working tree lacks. One that could not be read has no name. */
interface Gone {
  file: string;
  name: string | undefined;
}

/** Follows contracts by their `name`, so that moving a file can't turn a breaking change into a new contract. */
export class Moves {
  readonly #gone: Gone[];

  /** `files` are the contracts whose paths the revision lacks. */
  constructor(
    private readonly revision: Revision,
    files: readonly string[],
  ) {
    const names = new Set(files.map((file) => basename(file)));
    const found = revision.search((name) => contractFilePattern.test(name) || names.has(name));
    // A link that stands where a file was is how a move is often smoothed over.
    const isGone = (file: string): boolean =>
      existsSync(file) ? realpathSync(file) !== resolve(file) : !revision.isOutsideCheckout(file);
    this.#gone = [
      ...found.files.filter(isGone).map((file) => ({ file, name: nameIn(revision.read(file)!) })),
      ...found.unsearched.filter(isGone).map((file) => ({ file, name: undefined })),
    ];
  }

  /** Where the contract of this name was. Throws if there are several such places, and none is the nearest. */
  formerPath(file: string, name: string): string | undefined {
    const namesakes = this.#gone.filter((gone) => gone.name === name).map((gone) => gone.file);
    const neighbours = namesakes.filter((one) => resolve(dirname(one)) === resolve(dirname(file)));
    const candidates = closestTo(file, neighbours.length > 0 ? neighbours : namesakes);
    if (candidates.length <= 1) return candidates[0];
    throw new InputError(
      `at ${this.revision.ref} this could be ${candidates.join(' or ')}, since each is named "${name}" and is gone. ${compareByHand}`,
      { file },
    );
  }

  /** The contracts that are gone, and whose name no file that is new since the revision has taken over. */
  withoutSuccessor(successors: readonly string[]): string[] {
    if (this.#gone.length === 0) return [];
    const added = this.revision
      .presentFiles()
      .filter((file) => contractFilePattern.test(file) && existsSync(file))
      .filter((file) => this.revision.read(file) === undefined);
    const names = [...successors, ...added].map((file) => nameIn(readFileSync(file, 'utf8')));
    return this.#gone
      .filter(({ name }) => name === undefined || !names.includes(name))
      .map(({ file }) => file);
  }
}

export const compareByHand = 'Save the old text with `git show`, and run `inkproof compat OLD NEW`.';

/** A folder that moves keeps the paths inside it, so these are the paths that end most like `file`. */
function closestTo(file: string, paths: string[]): string[] {
  const stepsOf = (path: string): string[] => resolve(path).split(sep).reverse();
  const own = stepsOf(file);
  const shared = paths.map((path) => stepsOf(path).findIndex((step, index) => step !== own[index]));
  return paths.filter((_, index) => shared[index] === Math.max(...shared));
}

/** Only the name is read, so that a mistake in a contract which plays no part stops nothing. */
function nameIn(text: string): string | undefined {
  try {
    const { value } = parseYaml(text);
    return isObject(value) && typeof value.name === 'string' ? value.name : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
