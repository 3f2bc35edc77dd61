import { isBase64Url, looksGenerated, mayBeName, readsAsWords } from '../../secrets/randomness.js';
import { formOfTime } from '../forms.js';

// With one sample, only its spelling tells an ID from a name. These are all the guesses that the defaults make at that.

/** The ID that a match of `SHAPED_ID` starts with, if any. What follows it may be a suffix, such as `-result`. */
export function shapedIdIn(match: string): string | undefined {
  const head = HEAD.exec(match)?.[0];
  const hasHead = head !== undefined && isShapedId(head);
  if (head === match) return hasHead ? head : undefined;
  // In a nanoid or base64url, `-` and `_` are characters like any other.
  const [, prefix = '', body = ''] = /^([a-z]+[-_])(.*)$/.exec(match) ?? [];
  const token =
    body.length === 21 || body.length === 22 ? body : body.replace(/(?:[-_](?:[a-z]{3,}|\d*))+$/, '');
  const isLonger = prefix.length + token.length > (hasHead ? head.length : 0);
  const isOneToken =
    isLonger &&
    (hasHead || body.length === 21 || ID_PREFIX.test(prefix)) &&
    token.length <= 32 &&
    isBase64Url(token);
  return isOneToken ? prefix + token : hasHead ? head : undefined;
}

/** Whether the text is a prefixed ID and nothing else. */
export function isWholeId(text: string): boolean {
  return WHOLE_KNOWN_ID.test(text) || (WHOLE_PREFIXED.test(text) && isShapedId(text));
}

/** Whether the value of a field that is named as an ID is generated. Less evidence is enough for a request's or a session's. */
export function isGeneratedId(id: string, isPerRun: boolean): boolean {
  if (!/^[\w-]{6,200}$/.test(id) || /^(?:[\da-f]{40}|[\da-f]{64}|[0-]+)$/.test(id)) return false;
  // A UUID inside it is numbered as text, which keeps its identity with the bare one.
  if (/[\da-f]{8}(?:-[\da-f]{4}){4}/.test(id)) return false;
  if (/^(?:[\da-f]{16}|[\da-f]{32})$/.test(id) && (isPerRun || /[a-f]/.test(id))) return true;
  const pieces = id.split(/[-_]/);
  if (pieces.some(looksGenerated)) return true;
  // A nanoid is 21 characters, with separators anywhere.
  if (
    /^(?:[a-z]+[-_])?.{21}$/.test(id) &&
    /[A-Z]/.test(id) &&
    looksGenerated(id.slice(-21).replace(/[-_]/g, ''))
  )
    return true;
  const isRandom = (piece: string): boolean =>
    /^\d+$/.test(piece)
      ? piece.length === 13 && formOfTime(piece) !== undefined
      : piece.length >= (/^[a-z]+$/.test(piece) ? 8 : 6) && !mayBeName(piece);
  return isPerRun && (/^\d{8}(?:\d{4})?$/.test(id) || pieces.some(isRandom));
}

/** Whether a later event could show this part of a key to be an ID. The answer for a key is cached, so it looks ahead. */
export function mayBeId(piece: string): boolean {
  if (looksGenerated(piece)) return true;
  return piece.length >= 6 && /\d/.test(piece) && !/^\d+$|[a-z]{5}/.test(piece) && !readsAsWords(piece);
}

/** Whether finding this text inside another is no coincidence. */
export function isDistinctive(id: string): boolean {
  return id.split(/[-_]/).some((piece) => piece.length > 3 && !readsAsWords(piece));
}

/** Whether the text is only words, in which no ID could ever be found. */
export function isPlainWords(text: string): boolean {
  return /^[A-Za-z_ -]*$/.test(text) && !text.split(' ').some(isDistinctive) && text.search(SHAPED_ID) === -1;
}

// A word starts here, or a colour code or an escape has just ended.
const START = String.raw`(?<=^|[^A-Za-z\d]|\x1b\[[\d;]{0,20}m|\\[nrt]|%[\dA-F]{2})`;
const KNOWN_PREFIX = '(?:toolu|srvtoolu|msg|req|resp|ses|sess|prt|call|run|evt|chatcmpl)';
const PREFIXED = String.raw`(?:[a-z]{2,12}_(?:[a-z]{2,8}_)?|chatcmpl-)[A-Za-z\d]{6,200}`;
const ULID = String.raw`0[1-7][\dA-HJKMNP-TV-Z]{24}`;

/** Finds what may be an ID, with whatever is joined to it by `-` or `_`. */
export const SHAPED_ID: RegExp = new RegExp(
  String.raw`${START}(?:(?:${PREFIXED}|${ULID})(?![A-Za-z\d])|${KNOWN_PREFIX}_(?=[\w-]{8})|[a-z]{2,12}_(?=[\w-]{21}(?![\w-])))[\w-]{0,40}`,
  'g',
);
/** Regex source that is found in every text in which `SHAPED_ID` leads to an ID. */
export const ID_HINT: string = String.raw`_(?:[A-Za-z\d]{6}(?:[A-Za-z\d]{10}|(?<=${KNOWN_PREFIX}_(?:[a-z]{2,8}_)?.{6}))|(?=[\w-]{0,20}[A-Z])(?<=[a-z]_)[\w-]{8}(?:[\w-]{13}|(?<=${KNOWN_PREFIX}_.{8})))|cmpl-|0[1-7][\dA-Z]{24}`;

const HEAD = new RegExp(String.raw`^(?:${PREFIXED}|${ULID})(?![A-Za-z\d])`);
const WHOLE_PREFIXED = new RegExp(`^${PREFIXED}$`);
const ID_PREFIX = new RegExp(`^${KNOWN_PREFIX}[-_]`);
// The commonest case of `isShapedId`, in one step.
const WHOLE_KNOWN_ID = new RegExp(String.raw`^${KNOWN_PREFIX}_(?=[A-Za-z\d]*?\d[A-Za-z])[A-Za-z\d]{20,200}$`);

function isShapedId(id: string): boolean {
  const tail = id.slice(Math.max(id.lastIndexOf('_'), id.lastIndexOf('-')) + 1);
  if (tail === id) return /[A-Z]/.test(id);
  if (ID_PREFIX.test(id)) {
    // `msg_length`, `call_toolName` and `call_fetchV2` are names.
    const isName = /^[a-z]{1,19}\d{0,2}$|^[a-z]*(?:[A-Z][a-z]{2,})+$|^[A-Z]{1,19}$/.test(tail);
    return isName ? tail.length >= 12 && looksGenerated(tail) : /^[\da-f]+$/.test(tail) || !mayBeName(tail);
  }
  // Under any other prefix, hexadecimal digits may well be a content hash.
  return tail.length >= 16 && !/^[\da-f]+$/.test(tail) && looksGenerated(tail);
}
