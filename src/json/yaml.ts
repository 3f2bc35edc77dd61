import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { InputError, type Place } from '../messages/input-error.js';

export interface YamlDocument {
  value: unknown;
  /** Where the key or item at `path` stands or, if it is absent, its nearest parent. */
  locate(path: readonly (string | number)[]): Place;
}

/** Parses YAML or JSON. A syntax error or a repeated key throws with its line and column. */
export function parseYaml(text: string, file?: string): YamlDocument {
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

  try {
    return { value: document.toJS(), locate };
  } catch (error) {
    // An alias that names no anchor, or that expands past the parser's limit.
    throw new InputError(reword((error as Error).message), { file });
  }
}

/** Two of the parser's messages speak to a programmer. */
function reword(message: string): string {
  if (message.includes('parseAllDocuments'))
    return 'a second document starts here, and the file may hold only one.';
  return message.includes('call stack') ? 'this is nested too deeply.' : message;
}
