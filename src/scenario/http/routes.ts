import { unescape } from 'node:querystring';
import { escapeRegExp } from '../../json/regex.js';
import type { HttpCall } from '../call-log.js';
import { parseQuery } from './request.js';

/**
 * Finds the step for a request, among those named like `GET /repos/{owner}/:repo/*?page=2`.
 * The one with the most fixed text wins.
 */
export function createRouter(steps: Iterable<string>): (call: HttpCall) => string | undefined {
  const exact = new Map<string, string>();
  const patterns: { step: string; pattern: RegExp; query: [string, unknown][]; weight: number }[] = [];
  for (const step of steps) {
    const [, target, search] = /^([A-Z]+ \/[^?]*)(?:\?(.*))?$/s.exec(step) ?? [];
    if (target === undefined) continue;
    const parts = target.split(/(\{[\w-]+\}|(?<=\/):\w+|\*)/);
    if (parts.length === 1 && search === undefined) exact.set(unescape(target), step);
    else {
      const source = parts.map((part, index) =>
        index % 2 === 0 ? spellings(part) : part === '*' ? '.*' : '[^/]+',
      );
      const query = Object.entries(parseQuery(search ?? ''));
      const fixed = parts.filter((_part, index) => index % 2 === 0).join('').length;
      const weight = fixed + query.length / 100 - (parts.includes('*') ? 0.5 : 0);
      patterns.push({ step, pattern: new RegExp(`^${source.join('')}$`), query, weight });
    }
  }
  patterns.sort((a, b) => b.weight - a.weight);
  if (exact.size + patterns.length === 0) return () => undefined;

  return (call) => {
    const target = `${call.method} ${call.path}`;
    const literal = exact.get(unescape(target));
    const found = patterns.find(
      ({ pattern, query, weight }) =>
        (literal === undefined || weight > literal.length) &&
        pattern.test(target) &&
        query.every(([name, value]) => String(call.query[name]) === String(value)),
    );
    return found?.step ?? literal;
  };
}

/** The path is matched as it was sent, since a decoded `%2F` would end a parameter early. */
function spellings(text: string): string {
  return escapeRegExp(text).replace(
    /[ @\x80-\u{10ffff}]/gu,
    (character) => `(?:${character}|${encodeURIComponent(character)})`,
  );
}
