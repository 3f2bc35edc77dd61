import stringify from 'fast-json-stable-stringify';

const TIMESTAMP = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)/g;
const UUID = /[\da-f]{8}-[\da-f]{4}-[\da-f]{4}-[\da-f]{4}-[\da-f]{12}/gi;
const PREFIXED_ID = /\b(?:toolu|msg|req|ses|prt)_[A-Za-z\d]{8,}/g;
const DURATION_KEY = /duration|elapsed/i;

/** The redactor that a team writes for itself: parse, walk with a few regexes, and sort the keys. */
export function redactByRegexWalk(text: string, installDir: string): string {
  const ids = new Map<string, string>();
  function number(id: string): string {
    let placeholder = ids.get(id);
    if (!placeholder) ids.set(id, (placeholder = `<ID_${ids.size + 1}>`));
    return placeholder;
  }

  function walk(value: unknown, key: string): unknown {
    if (typeof value === 'string') {
      const withoutPaths = value.replaceAll(installDir, '<INSTALL_DIR>');
      return withoutPaths.replace(TIMESTAMP, '<TS>').replace(UUID, number).replace(PREFIXED_ID, number);
    }
    if (typeof value === 'number') return DURATION_KEY.test(key) ? '<DURATION>' : value;
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => walk(item, key));
    const copy: Record<string, unknown> = {};
    for (const name of Object.keys(value)) copy[name] = walk((value as Record<string, unknown>)[name], name);
    return copy;
  }

  return mapLines(text, (line) => stringify(walk(JSON.parse(line), '')));
}

export function mapLines(text: string, map: (line: string) => string): string {
  return `${text.split('\n').filter(Boolean).map(map).join('\n')}\n`;
}
