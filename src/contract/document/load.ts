import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { listOf } from '../../json/lists.js';
import type { Path } from '../../json/selector.js';
import { isObject, mapValues } from '../../json/value.js';
import { parseYaml } from '../../json/yaml.js';
import { InputError, type Place } from '../../messages/input-error.js';
import { nearest } from '../../messages/suggest.js';
import { parseRules } from '../../ndjson/redact/rules.js';
import { documentShape } from './document-shape.js';
import type { Contract } from './document.js';
import { inspectEvents } from './inspect-events.js';
import { inspectOrder } from './inspect-order.js';
import { withNormalSchemas } from './references.js';
import { conform, Mistake } from './shape.js';

/**
 * Reads a contract from a YAML or JSON file, or a bundled one such as `builtin:codex`. It is synchronous. A
 * mistake in the contract throws an error with `file`, `line` and `column`.
 */
export function loadContract(source: string | URL): Contract {
  const { text, file } = readSource(source);
  return parseContract(text, file);
}

/**
 * Reads a contract from YAML or JSON text. `file` names it in messages. A mistake throws, as in
 * `loadContract`.
 */
export function parseContract(text: string, file?: string): Contract {
  const document = parseYaml(text, file);
  return adopt(document.value, (path) => document.locate(path));
}

/** A loaded contract as it is; a path loaded; an object built in code checked as a file would be. */
export function toContract(source: Contract | string | URL): Contract {
  if (typeof source !== 'string' && !(source instanceof URL)) {
    return Object.hasOwn(Object(source), locator) ? source : adopt(source, () => ({}));
  }
  const { text, file } = readSource(source);
  if (parsed.get(file)?.text !== text) parsed.set(file, { text, contract: parseContract(text, file) });
  return parsed.get(file)!.contract;
}

/** Where a key of a loaded contract stands, such as `['events', 'log']`. Empty for one built in code. */
export function locateInContract(contract: Contract, path: Path = []): Place {
  return (contract as Loaded)[locator]?.(path) ?? {};
}

// Not enumerable, so that a contract stays plain data that can be compared and printed. Registered, because
// under the plugin a test may load a contract with one copy of this module and check it with another.
const locator = Symbol.for('inkproof.locator');
type Loaded = Contract & { [locator]?: (path: Path) => Place };

// A test file names one path in every test. The file is read each time, and parsed again only if it changed.
const parsed = new Map<string, { text: string; contract: Contract }>();

const builtinPrefix = 'builtin:';
const suffix = '.contract.yaml';

function adopt(value: unknown, locate: (path: Path) => Place): Contract {
  try {
    inspectFormat(value);
    inspectCycles(value, [], new Set());
    conform(documentShape, value, []);
    const contract = withNormalSchemas(normalize(value as Contract));
    inspectEvents(contract);
    inspectOrder(contract);
    parseRules(contract.volatile, (path) => locate(['volatile', ...path]));
    return Object.defineProperty(contract, locator, { value: locate });
  } catch (error) {
    throw error instanceof Mistake ? new InputError(error.message, locate(error.path)) : error;
  }
}

/** Comes first, because a newer format's keys would otherwise be reported as misspellings. */
function inspectFormat(value: unknown): void {
  if (!isObject(value) || value.inkproof === undefined) {
    throw new Mistake(
      [],
      'this is not a contract: it has no "inkproof: 1". `inkproof infer` writes a first one.',
    );
  }
  if (typeof value.inkproof === 'number' && value.inkproof > 1) {
    throw new Mistake(
      ['inkproof'],
      `format ${value.inkproof} is newer than this release reads (format 1). Upgrade inkproof.`,
    );
  }
}

/** A YAML alias inside its own anchor, or an object built in code, can hold itself. */
function inspectCycles(value: unknown, path: Path, parents: Set<unknown>): void {
  if (typeof value !== 'object' || value === null) return;
  if (parents.has(value)) {
    throw new Mistake(path, 'this value holds itself. For a recursive schema, use $defs and $ref.');
  }
  parents.add(value);
  for (const [key, member] of Object.entries(value)) inspectCycles(member, [...path, key], parents);
  parents.delete(value);
}

function normalize(written: Contract): Contract {
  const contract = {
    ...written,
    discriminator: [...listOf(written.discriminator)],
    events: mapValues(written.events, (event) => event ?? {}),
  };
  // YAML reads `8080` and `true` as a number and a boolean, but a process takes only text.
  contract.scenarios &&= mapValues(contract.scenarios, (scenario) => ({
    ...scenario,
    run: scenario.run.map(String),
    ...(scenario.env && { env: mapValues(scenario.env, String) }),
  }));
  return contract;
}

function readSource(source: string | URL): { text: string; file: string } {
  const file = source instanceof URL ? fileURLToPath(source) : source;
  return { text: read(file.startsWith(builtinPrefix) ? builtinFile(file) : file), file };
}

function builtinFile(source: string): string {
  const folder = fileURLToPath(new URL('../../../contracts/builtin', import.meta.url));
  const known = readdirSync(folder).map((file) => builtinPrefix + file.slice(0, -suffix.length));
  if (known.includes(source)) return join(folder, source.slice(builtinPrefix.length) + suffix);
  // Every name shares the prefix, which would make all of them look near.
  const name = source.slice(builtinPrefix.length);
  const names = known.map((one) => one.slice(builtinPrefix.length));
  const match = names.find((one) => name !== '' && one.startsWith(name)) ?? nearest(name, names);
  const hint = match === undefined ? '' : ` Did you mean "${builtinPrefix}${match}"?`;
  throw new InputError(`no such bundled contract.${hint} There are ${known.join(', ')}.`, { file: source });
}

function read(file: string): string {
  try {
    return new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') throw new InputError('no such contract file.', { file });
    if (code === 'EISDIR') throw new InputError('this is a folder, not a contract file.', { file });
    throw error;
  }
}
