import { createRequire } from 'node:module';
import { CORE_SCHEMA, load } from 'js-yaml';
import type { Document, Node } from 'yaml';
import { InputError, type Place } from '../messages/input-error.js';

export interface YamlDocument {
  value: unknown;
  /** Where the key or item at `path` stands or, if it is absent, its nearest parent. */
  locate(path: readonly (string | number)[]): Place;
}

/**
 * Parses YAML or JSON. A syntax error or a repeated key throws with its line and column.
 * `yaml` knows positions and has the last word, but js-yaml reads a plain file in a quarter of the time.
 */
export function parseYaml(text: string, file?: string): YamlDocument {
  // Read as UTF-8, every other byte of ASCII text in UTF-16 is NUL.
  if (/\0[^\0]\0/.test(text.slice(0, 200))) throw new InputError(UTF16, { file });
  const value = readPlain(text);
  if (value === undefined) return parseWithPositions(text, file);
  let full: YamlDocument | undefined;
  return { value, locate: (path) => (full ??= parseWithPositions(text, file)).locate(path) };
}

const UTF16 =
  'this file is UTF-16, as Windows PowerShell writes with ">". ' +
  'Save it as UTF-8, or convert it with "iconv -f UTF-16 -t UTF-8".';

/** What the two parsers read differently. Text that only looks like one of these just takes the slower way. */
const NOT_PLAIN = new RegExp(
  [
    // Anchors, tags, explicit keys, directives and merges.
    /(?:^|[-:,[{]) *[&!?]|^%|<</,
    // Tabs, lines of spaces and rare line ends.
    /\t|^ +$|\r(?!\n)|[\x85\u2028\u2029]/,
    // A key that is null.
    /(?:^|[-,[{]) *(?:null|Null|NULL|~|) *:(?:[\s,[\]{}]|$)|[{,]\s*(?:null|Null|NULL|~)\s*[,}#]/,
    // A number past the range of a double.
    /(?:^|[\s:,[{])[-+]?(?:[\d.]+[eE]\+?\d{3}|\d{200})/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'm',
);

function readPlain(text: string): unknown {
  if (NOT_PLAIN.test(text)) return undefined;
  try {
    return load(text, { schema: CORE_SCHEMA });
  } catch {
    return undefined;
  }
}

function library(): typeof import('yaml') {
  return createRequire(import.meta.url)('yaml') as typeof import('yaml');
}

function parseWithPositions(text: string, file: string | undefined): YamlDocument {
  const { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } = library();
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const placeAt = (offset: number): Place => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line, column: col };
  };
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) throw new InputError(reword(fault.message), placeAt(fault.pos[0]));

  function locate(path: readonly (string | number)[]): Place {
    let node: unknown = document.contents;
    let offset = document.contents?.range[0] ?? 0;
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(document);
      let marker: unknown;
      if (isMap(node)) {
        const pair = node.items.find(({ key }) => isScalar(key) && String(key.value) === String(step));
        [marker, node] = [pair?.key, pair?.value];
      } else if (isSeq(node)) marker = node = node.items[Number(step)];
      if (!isNode(marker) || !marker.range) break;
      offset = marker.range[0];
    }
    return placeAt(offset);
  }

  const excess = findExcessAlias(document);
  if (excess) {
    const reason = `the aliases up to here repeat over ${MAX_REPEATED.toLocaleString('en-US')} values. Nest them less deeply.`;
    throw new InputError(reason, placeAt(excess.range![0]));
  }
  try {
    return { value: document.toJS({ maxAliasCount: -1 }), locate };
  } catch (error) {
    // An alias that names no anchor.
    throw new InputError(reword((error as Error).message), { file });
  }
}

const MAX_REPEATED = 500_000;

/** The alias with which the file grows too large. The parser's own limit counts uses, however small the anchor. */
function findExcessAlias(document: Document): Node | undefined {
  const { isAlias, isCollection, isNode, isPair, isScalar } = library();
  const sizes = new Map<string, { size: number }>();
  let repeated = 0;
  let excess: Node | undefined;
  const sizeOf = (node: unknown): number => {
    if (isPair(node)) return sizeOf(node.key) + sizeOf(node.value);
    if (!isNode(node)) return 0;
    if (isAlias(node)) {
      const size = sizes.get(node.source)?.size ?? 0;
      if ((repeated += size) > MAX_REPEATED) excess ??= node;
      return size;
    }
    // A long text weighs as much as several values.
    const entry = { size: isScalar(node) ? 1 + String(node.value).length / 100 : 1 };
    if (node.anchor) sizes.set(node.anchor, entry);
    if (isCollection(node)) for (const item of node.items) entry.size += sizeOf(item);
    return entry.size;
  };
  sizeOf(document.contents);
  return excess;
}

/** Two of the parser's messages speak to a programmer. */
function reword(message: string): string {
  if (message.includes('parseAllDocuments'))
    return 'a second document starts here, and the file may hold only one.';
  return message.includes('call stack') ? 'this is nested too deeply.' : message;
}
