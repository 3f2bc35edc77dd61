/*
 * Redaction and goldens each read a line that repeats an earlier line's keys with one regex, and don't parse it.
 * These are the pieces that both build on.
 */
import { parseNumber } from '../json/exact.js';
import { escapeRegExp } from '../json/regex.js';

/** A longer line, or one with more values, is parsed. */
export const [MAX_LINE, MAX_VALUES] = [32_000, 200];
const MAX_FOLLOWERS = 12;

/** Regex source for what stands between a JSON string's quotes. */
export const IN_STRING: string = String.raw`[^"\\\0-\x1f]*(?:\\(?:["\\/bfnrt]|u[\dA-Fa-f]{4})[^"\\\0-\x1f]*)*`;
/** Regex source that captures a number with no exponent, a boolean or null. */
export const OTHER_SCALAR: string = String.raw`(-?(?:0|[1-9]\d*)(?:\.\d+)?|true|false|null)`;

/**
 * Regex source that matches the `usual` JSON without capturing it, which is cheaper, and any other value by `any`.
 * The two choices exclude each other, or a line that fails later would try every combination of them.
 */
export function usualOr(usual: string, any: string): string {
  const same = escapeRegExp(usual) + (usual.startsWith('"') ? '' : String.raw`(?=[,}\]])`);
  return `(?:${same}|(?!${same})${any})`;
}

/** The value of a number, a boolean or null. */
export function parseScalar(text: string): unknown {
  if (text.charCodeAt(0) > 57) return text === 'null' ? null : text === 'true';
  return text.length < 16 && !/e/i.test(text) ? Number(text) : parseNumber(text);
}

/** Notes that a layout has come after the one whose followers these are. In a full list it takes the last place. */
export function addFollower<T>(followers: T[], layout: T): void {
  if (!followers.includes(layout)) followers[Math.min(followers.length, MAX_FOLLOWERS - 1)] = layout;
}
