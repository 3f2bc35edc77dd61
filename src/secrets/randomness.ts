/** Whether a run of letters and digits reads as words, as `backup`, `myProject` and `node20` do. */
export function readsAsWords(token: string): boolean {
  return isSpelledLikeWords(token) || isJargon(token);
}

/** Looser than `readsAsWords`: it also takes `typecheck`, `aarch64`, `fetchV2` and `sentOK`, and so more random tokens. */
export function mayBeName(token: string): boolean {
  if (readsAsWords(token) || /^[a-z]{2,20}(?:[A-Z][a-z]{2,20}){1,9}V\d$/.test(token)) return true;
  const letters = /^([a-z]{3,}(?:[A-Z][a-z]+)*)(?:V\d\d?|[A-Z]{2,4}|\d\d?[a-z]?)?$/.exec(token)?.[1];
  if (!letters || token.length > 200 || /^[\da-f]+$/.test(token)) return false;
  const words = letters.split(/(?=[A-Z])/).map((word) => word.toLowerCase());
  const oddPairs = words.reduce((sum, word) => sum + countOddPairs(word), 0);
  return (
    oddPairs <= Math.floor((letters.length - 2) / 3) &&
    words.some((word) => word.length >= 4 && START_OF_WORD.test(word))
  );
}

/** Whether it is a name that holds a term of the trade, as `utf8ToBase64` and `getUserById` do. */
function isJargon(token: string): boolean {
  if (token.length > 200 || token.search(JARGON) === -1) return false;
  return isSpelledLikeWords(token.replace(JARGON, (term) => (/^[a-z]/.test(term) ? 'term' : 'Term')));
}

/** Whether letters, digits and cases alternate as they do in a generated token, and in no name. */
export function looksGenerated(token: string): boolean {
  if (token.length < 8 || !/[a-z]/i.test(token)) return false;
  if (/^(?:[\da-f]+|[\dA-F]+)$/.test(token)) return /\d/.test(token);
  if (isJargon(token)) return false;
  const runs = token.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g)!;
  // As in `e2eTests` and `s3bucket`.
  if (runs.some((run) => run.length >= Math.max(5, token.length / 2) && readsAsWords(run))) return false;
  const pairs = token.match(/[a-z](?=[a-z])/gi)?.length ?? 0;
  if (countOddPairs(token.toLowerCase()) >= Math.max(4, 0.35 * pairs)) return true;
  const hasDigitInside = /\d[a-z]/i.test(token);
  const meanRun = token.length / runs.length;
  return meanRun < 2.7 || (meanRun < 4.5 && hasDigitInside && !token.split(/\d+/).every(isShortOrWords));
}

/** Whether it looks like random base64url, in which `-` and `_` are characters like any other. */
export function isBase64Url(token: string): boolean {
  const pieces = token.split(/[-_]/);
  const isMixed = (piece: string): boolean =>
    /[a-z\d][A-Z]|[A-Z]{2}[a-z]|\d[a-z]/.test(piece) && !mayBeName(piece);
  return (
    /[A-Z]/.test(token) && /[a-z]/.test(token) && pieces.some(isMixed) && looksGenerated(pieces.join(''))
  );
}

/** Whether a name ends in the random part that `mkdtemp` adds, in Node, Python, Go, Rust or the shell. */
export function isRandomTempName(name: string): boolean {
  if (/^\.?tmp(?:\.[A-Za-z\d]{10}|[a-z\d_]{8})$|[\da-f]{8}-[\da-f]{4}-[\da-f]{4}-/.test(name)) return true;
  return name.split(/[-.]/).some((part, at) => {
    if (/(?:^|\D)20\d\d[01]\d[0-3]\d$/.test(part)) return false;
    if (/\d{5}$/.test(part)) return true;
    // Node adds six characters. A name of that length seldom has a capital inside it.
    if (at > 0 && part.length === 6 && /[a-z]/.test(part) && /^[^_]+[A-Z][^_]*$/.test(part)) return true;
    // Six random characters are seldom all in lower case, so with no separator before them it takes more to tell.
    const isRandom = (piece: string, index: number): boolean =>
      at + index === 0 && /^[a-z]+$/.test(piece)
        ? countOddPairs(piece.replace(JARGON, '0')) >= 2
        : piece.length >= 4 && !readsAsWords(piece);
    return part.length >= 6 && part.split('_').some(isRandom);
  });
}

const CASED_LIKE_WORDS =
  /^(?:[A-Z]{3,}|(?:[a-z]{2,}|[A-Z]{2,}(?=[A-Z][a-z]{4}))?(?:[A-Z][a-z]{2,})*)\d{0,4}$/;
// Terms that programs' names are full of, and that are spelled like no word.
const JARGON = new RegExp(
  [
    '[Ee]2[Ee]|[Ii]18n|[Ll]10n|[Aa]11y|[Kk]8s|[Uu]tf(?:8|16)|[Bb]ase(?:32|64)|[Ss]ha(?:256|512)|[Oo]auth2|[Hh]tml5|[Ii]pv[46]',
    '[Ss]ql|[Xx]ml|[Hh]ttps?|[Pp]kg|(?<=[a-z]{4})(?:js|ql|db|ctl)$',
    '(?<=[a-z]{2}[a-z\\d])(?:By|To|Of|In|On|Is|As|At|Or|Id|JSX|JSON|HTML|HTTP|URL|API|CSS|SQL)(?=[A-Z][a-z]{2}|Id$)|(?<=[a-z]{4}|By)Id$',
  ].join('|'),
  'g',
);
const START_OF_WORD =
  /^(?:[^aeiou]|[bcfgps]l|[bcdfgptw]r|[cpstw]h|s[ckmnptw]|s[cpt]r|std|sch|thr|tw|kn|js)?[aeiouy]/;

function isSpelledLikeWords(token: string): boolean {
  if (token.length > 200 || !CASED_LIKE_WORDS.test(token)) return false;
  const words = (token.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
  const oddPairs = words.reduce((sum, word) => sum + countOddPairs(word), 0);
  const oddStarts = words.filter((word) => !START_OF_WORD.test(word)).length;
  // A long name may hold an abbreviation, or words run together with an odd pair where two meet.
  return oddPairs + oddStarts <= Math.floor(token.length / 7);
}

function isShortOrWords(token: string): boolean {
  return token.length <= 2 || readsAsWords(token);
}

function countOddPairs(word: string): number {
  let count = 0;
  for (let at = 1; at < word.length; at++) {
    if (word[at]! >= 'a' && FOLLOWERS[word.charCodeAt(at - 1) - 97]?.includes(word[at]!) === false) count++;
  }
  return count;
}

// For each of a to z, the letters that commonly follow it in English and in programs' names.
const FOLLOWERS = (
  'bcdfgiklmnprstuvwxyz aeijlorsuy acehiklorstuy abdeilmorsuy abcdefgilmnpqrstvwxy aefilortuy aeghilnorsu aeiortu ' +
  'abcdefglmnoprstvxz aeosu aeinsu adefiklopstuvy abeimnopsuy acdefgiknopstuvy abcdfgijklmnoprstuvwxy ' +
  'adehiloprstuy u abcdefgiklmnoprstuvy acehiklmnopstuy acdehilmoprstuwy abcdefgilmnprst aeio aehilnors ' +
  'aceipt elmnopst aeio'
).split(' ');
