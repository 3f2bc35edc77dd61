import { boundedRegExp } from '../../json/backtracking/bounded.js';
import { cached } from '../../json/cached.js';

/** Whether text matches a `pattern`, or a key of `patternProperties`. */
export function matchesPattern(source: string, text: string): boolean {
  return regExpFor(source).test(text);
}

export function regExpFor(source: string): RegExp {
  return cached(patterns, source, () => boundedRegExp(source, 'u'));
}

/**
 * A schema's `pattern` as a regular expression with the `u` flag spells it. Generators copy patterns from
 * JavaScript without that flag, which allows `\-` and `[\w-.]`, and from Python, which has `(?P<name>` and `\Z`.
 * It throws a `SyntaxError` for one that has no such spelling.
 */
export function toUnicodePattern(source: string): string {
  try {
    RegExp(source, 'u');
    return source;
  } catch (error) {
    const respelled = source.replace(TOKEN, respell);
    try {
      RegExp(respelled, 'u');
      return respelled;
    } catch {
      if (!/\(\?[a-z]+[):]/.test(source)) throw error;
      throw new SyntaxError('a pattern takes no flags. For (?i), give both cases, as in [Aa].');
    }
  }
}

const patterns = new Map<string, RegExp>();

const ESCAPE = String.raw`\\[pPu]\{[^}]*\}|\\.`;
const TOKEN = new RegExp(String.raw`${ESCAPE}|\[(?:\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}|\(\?P<|[{}\]]`, 'gsu');
const CLASS_MEMBER = new RegExp(`${ESCAPE}|.`, 'gsu');

const respellings = new Map([
  ['\\A', '^'],
  ['\\Z', '$'],
  ['\\z', '$'],
  ['(?P<', '(?<'],
  ['{', '\\{'],
  ['}', '\\}'],
  [']', '\\]'],
]);

function respell(token: string): string {
  if (token[0] !== '[') return respellings.get(token) ?? withoutNeedlessEscape(token);
  const members = token.match(CLASS_MEMBER)!;
  const isSet = (member = ''): boolean => /^\\[dswp]/i.test(member);
  const respelled = members.map((member, at) => {
    const isHyphen =
      member === '\\-' || (member === '-' && (isSet(members[at - 1]) || isSet(members[at + 1])));
    return isHyphen ? '\\-' : withoutNeedlessEscape(member);
  });
  return respelled.join('');
}

/** An escaped letter stays an error, since it means something in another language that it would not mean here. */
function withoutNeedlessEscape(token: string): string {
  return token.replace(/^\\([^A-Za-z\d^$\\.*+?()[\]{}|/])$/u, '$1');
}
