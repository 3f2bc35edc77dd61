import { reach } from './regex.js';
import { ExactNumber, type JsonObject, setMember } from './value.js';

/**
 * Restores what `JSON.parse(text)` lost in giving `parsed`. A number that a double cannot hold becomes an
 * `ExactNumber`. Of a repeated key the last keeps its name, and the earlier ones become `key<DUPLICATE_1>` and so on.
 */
export function restoreExact(text: string, parsed: unknown): unknown {
  const faithful = !someLongNumber(text, () => true) && countKeyEnds(text) === countMembers(parsed);
  return faithful ? parsed : parseExact(text);
}

/** A JSON number, as a double if one holds its value. */
export function parseNumber(literal: string): number | ExactNumber {
  const number = Number(literal);
  const printed = String(number);
  if (printed === literal || literal === '-0') return number;
  // `1.50` and `15e-1` are both 1.5, but an integer always keeps its digits.
  const respelled =
    Number.isFinite(number) &&
    /[.e]/i.test(literal) &&
    significantDigits(literal) === significantDigits(printed);
  return respelled ? number : new ExactNumber(literal);
}

/** The numbers whose digits `JSON.parse(text)` loses, by the double that it gives for each. */
export function findRoundedNumbers(text: string): Map<number, ExactNumber> {
  const rounded = new Map<number, ExactNumber>();
  someLongNumber(text, (number) => !rounded.set(Number(number.text), number));
  return rounded;
}

/** The key as the producer wrote it. */
export function withoutDuplicateMark(key: string): string {
  return key.endsWith('>') ? key.replace(/<DUPLICATE_\d+>$/, '') : key;
}

/** Whether arrays and objects nest more than `limit` deep. The text need not be valid. */
export function nestsDeeperThan(text: string, limit: number): boolean {
  if (text.length <= limit || countUpTo(text, '{', limit) + countUpTo(text, '[', limit) <= limit)
    return false;
  for (let at = 0, depth = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === '}' || character === ']') depth--;
    else if ((character === '{' || character === '[') && ++depth > limit) return true;
  }
  return false;
}

const QUOTE = 34;
const BACKSLASH = 92;
const SPACE = 32;
const NUMBER = /[-+.\deE]+/y;
// A double holds any 15 digits, under any exponent of two digits.
const LONG_NUMBER = /\d(?:[\d.][\d.][\d.][\d.]{12}|[eE][-+]?\d{3,}(?![^,}\]\s]))/g;

/** Whether `holds` is true of any number in the text that a double cannot hold. */
function someLongNumber(text: string, holds: (number: ExactNumber) => boolean): boolean {
  LONG_NUMBER.lastIndex = 0;
  for (let match; (match = LONG_NUMBER.exec(text));) {
    let start = match.index;
    while (start > 0 && '-.0123456789'.includes(text[start - 1]!)) start--;
    const literal = numberAt(text, start);
    const number = text[start - 1] !== '"' && parseNumber(literal);
    if (number instanceof ExactNumber && holds(number)) return true;
    LONG_NUMBER.lastIndex = start + literal.length;
  }
  return false;
}

/** At least the number of keys in the text, and more only when a string holds something like one. */
function countKeyEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf(':'); at !== -1; at = text.indexOf(':', at + 1)) {
    const before = text.charCodeAt(at - 1);
    if (before === QUOTE ? !isEscaped(text, at - 1) : before <= SPACE) count++;
  }
  return count;
}

function countMembers(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  let count = 0;
  if (Array.isArray(value)) for (const item of value) count += countMembers(item);
  else {
    for (const key in value) {
      const member = (value as JsonObject)[key];
      count += typeof member === 'object' ? 1 + countMembers(member) : 1;
    }
  }
  return count;
}

/** The text is known to be valid JSON. */
function parseExact(text: string): unknown {
  let at = 0;

  function peek(): string {
    while (text.charCodeAt(at) <= SPACE || text[at] === ',' || text[at] === ':') at++;
    return text[at]!;
  }

  function read(): unknown {
    const first = peek();
    const start = at++;
    if (first === '{') return readMembers();
    if (first === '[') {
      const items: unknown[] = [];
      while (peek() !== ']') items.push(read());
      at++;
      return items;
    }
    if (first === '"' || first >= 'a') {
      at = first === '"' ? endOfString(text, start) + 1 : start + (first === 'f' ? 5 : 4);
      return JSON.parse(text.slice(start, at));
    }
    const literal = numberAt(text, start);
    at = start + literal.length;
    return parseNumber(literal);
  }

  function readMembers(): JsonObject {
    const object: JsonObject = {};
    let repeats = 0;
    while (peek() !== '}') {
      const key = read() as string;
      if (Object.hasOwn(object, key)) {
        do repeats++;
        while (Object.hasOwn(object, `${key}<DUPLICATE_${repeats}>`));
        object[`${key}<DUPLICATE_${repeats}>`] = object[key];
      }
      setMember(object, key, read());
    }
    at++;
    return object;
  }

  return read();
}

function numberAt(text: string, start: number): string {
  return text.slice(start, reach(NUMBER, text, start));
}

function significantDigits(literal: string): string {
  const digits = literal.replace(/e.*|[-.]/gi, '');
  return /[1-9](?:\d*[1-9])?/.exec(digits)?.[0] ?? '';
}

function endOfString(text: string, start: number): number {
  let at = text.indexOf('"', start + 1);
  while (at !== -1 && isEscaped(text, at)) at = text.indexOf('"', at + 1);
  return at === -1 ? text.length : at;
}

function isEscaped(text: string, at: number): boolean {
  let start = at;
  while (text.charCodeAt(start - 1) === BACKSLASH) start--;
  return (at - start) % 2 === 1;
}

function countUpTo(text: string, character: string, limit: number): number {
  let count = 0;
  for (let at = -1; count <= limit && (at = text.indexOf(character, at + 1)) !== -1;) count++;
  return count;
}

/** An object that loses no member. Two keys may have become alike, as placeholders, and the later one gets a mark. */
export function objectOf(members: [key: string, value: unknown][]): JsonObject {
  const object: JsonObject = {};
  let repeats = 0;
  for (const [key, value] of members) {
    let name = key;
    while (Object.hasOwn(object, name)) name = `${key}<DUPLICATE_${++repeats}>`;
    setMember(object, name, value);
  }
  return object;
}

/** Parses as `restoreExact` does, and gives `undefined` for a text that is not JSON. */
export function parseIfJson(text: string): unknown {
  try {
    return restoreExact(text, JSON.parse(text));
  } catch {
    return undefined;
  }
}
