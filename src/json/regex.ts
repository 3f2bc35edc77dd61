/** Text as a part of a regular expression that matches just that text. `RegExp.escape` needs Node 24. */
export function escapeRegExp(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}/]/g, '\\$&');
}

/** A whole text that is a UUID, in either case. */
export const UUID: RegExp = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
