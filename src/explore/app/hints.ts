// Finds the keys that a screen names, and those that an app's code compares with.

/** The keys that one hint offers, such as `up` and `down` for "↑↓ move". */
export interface Hint {
  keys: string[];
  text: string;
  /** Whether it can only be meant as a hint. Any other is tried, and never called dead. */
  isSure: boolean;
}

/** Each key that has a name, with the other ways in which hints write it. */
const spellings = {
  enter: 'return ↵ ⏎',
  escape: 'esc ⎋',
  tab: '⇥',
  space: 'spacebar ␣',
  backspace: '⌫',
  delete: 'del',
  insert: 'ins',
  home: 'home',
  end: 'end',
  pageup: 'pgup',
  pagedown: 'pgdn',
  up: '↑',
  down: '↓',
  left: '←',
  right: '→',
};
const names: Record<string, string> = Object.fromEntries(
  Object.entries(spellings).flatMap(([key, others]) =>
    [key, ...others.split(' ')].map((each) => [each, key]),
  ),
);
const NAME = `${Object.keys(names)
  .sort((a, b) => b.length - a.length)
  .join('|')}|f\\d{1,2}`;
const KEY = `(?:(?:ctrl|control|alt|meta|option|shift)[+-]|\\^(?=\\w))*(?:${NAME}|[!-~])`;
const KEYS = `(?:[↑↓←→]{2,4}|${KEY}(?:(?: ?/ ?| or )${KEY})*)`;
/** Keys at the start of a part of a row, with a word after them that says what they do. */
const LEADING = new RegExp(
  `^(?<open>[[(<] ?)?(?<keys>${KEYS})(?: ?[\\])>]:? ?|:? (?:[-=] )?)(?<rest>\\p{L}{2}.*)`,
  'iu',
);
const PRESS = new RegExp(`\\b(?:press|hit) [[(<"'\`]?(?<keys>${KEYS})(?![\\p{L}\\d])(?<rest>.*)`, 'giu');
const ANYWHERE = new RegExp(
  `(?<![\\p{L}\\d])(?:[[(<](?<keys>${KEYS})[\\])>]|(?<chord>(?:ctrl|alt|shift)[+-]${KEY})(?![\\p{L}\\d]))`,
  'giu',
);

export function findHints(area: string): Hint[] {
  return area.split('\n').flatMap((row) => {
    const parts = row.split(/[·•|│┃]|\s{2,}|[,;] |\s(?=\[)|[(](?=\w+ to )/).map((part) => part.trim());
    const leading = parts
      .map((part) => LEADING.exec(part))
      .filter((match) => match !== null)
      .filter(({ groups }) => !isMark(groups!));
    const hint = (match: RegExpMatchArray, isSure: boolean): Hint => ({
      keys: readKeys(match.groups!['keys'] ?? match.groups!['chord']!),
      text: match[0].trim(),
      isSure,
    });
    // A row of the keys' own has several hints, and at least one of them is beyond doubt.
    const isKeyRow = leading.length > 1 && leading.some(({ groups }) => isPlainHint(groups!, true));
    return [
      ...leading.map((match) => hint(match, isKeyRow || isPlainHint(match.groups!, false))),
      ...parts.flatMap((part) =>
        Array.from(part.matchAll(PRESS), (match) =>
          hint(match, !/^an? (?!to )/i.test(match.groups!['keys']! + match.groups!['rest'])),
        ),
      ),
      ...Array.from(row.matchAll(ANYWHERE), (match) => hint(match, false)),
    ];
  });
}

/** A bullet, a cursor or a ticked box before an item of a list. */
function isMark({ open, keys }: Record<string, string | undefined>): boolean {
  return open ? /^[x*!]$/i.test(keys!) : /^[->*#$+=~:→←]$/.test(keys!);
}

/** Whether the words are a hint by themselves, as "Esc back" is and "Enter your name" or "Delete project" is not. */
function isPlainHint({ open, keys, rest }: Record<string, string | undefined>, hasCompany: boolean): boolean {
  if (/^(esc|ctrl|control|[↵⏎⎋⇥]|[↑↓←→].)/i.test(keys!) && !/^escape$/i.test(keys!)) return true;
  if (/^(enter|escape|tab|space|[a-z?])$/i.test(keys!) && rest!.startsWith('to ')) return true;
  if (open) return /^\D/.test(keys!) && (hasCompany || keys!.length > 1);
  return hasCompany && /^(enter|escape|tab|space|[b-hj-z?])$/i.test(keys!) && /^\p{Ll}/u.test(rest!);
}

function readKeys(text: string): string[] {
  const each = /^[↑↓←→]+$/.test(text) ? Array.from(text) : text.split(/(?<=.) ?\/ ?(?=.)| or /i);
  return each.flatMap((key) => {
    const [, prefix = '', base = ''] = /^((?:[a-z]+[+-]|\^(?=.))*)(.+)$/i.exec(key) ?? [];
    const modifiers = prefix
      .toLowerCase()
      .replaceAll(/control[+-]|ctrl-|\^/g, 'ctrl+')
      .replaceAll(/(meta|option|alt)[+-]/g, 'alt+')
      .replace('shift-', 'shift+');
    const name = names[base.toLowerCase()] ?? base.toLowerCase();
    // A hint often writes a letter as it stands on the keyboard.
    return modifiers === '' && base.length === 1 && /[A-Z]/.test(base) ? [name, base] : modifiers + name;
  });
}

/** Words that the screen tells its user to type, such as the name in `Type "demo" to confirm`. */
export function findSuggestedTexts(area: string): string[] {
  const patterns =
    /["'“‘`]([\w@./:-]{2,40})["'”’`]|\b(?:e\.g\.|like|[Tt]ype(?= \S+ to )),? ([\w@./:-]{2,40})/g;
  return Array.from(area.matchAll(patterns), ([, quoted, named]) => (quoted ?? named)!);
}

const members = { pageUp: 'pageup', pageDown: 'pagedown', home: 'home', end: 'end', delete: 'delete' };
const keysBySource = new Map<string, string[]>();

/** The characters that a function has as literals, and the less usual keys that it asks about. */
export function findComparedKeys(code: object): string[] {
  const source = Function.prototype.toString.call(code);
  if (!keysBySource.has(source)) {
    const keys = Array.from(source.matchAll(/(?<![\w'"`])(['"`])([!-~]|f\d{1,2})\1/g)).flatMap(
      ({ 2: key, index }) => {
        const near = source.slice(Math.max(0, index - 40), index + 30);
        const isLetter = /^[a-z]$/.test(key!);
        return [
          key!,
          ...(isLetter && /\.ctrl/.test(near) ? [`ctrl+${key}`] : []),
          ...(isLetter && /\.meta/.test(near) ? [`alt+${key}`] : []),
        ];
      },
    );
    for (const [member, key] of Object.entries(members))
      if (new RegExp(`key\\.${member}\\b`).test(source)) keys.push(key);
    if (/\.shift\b(?!\()/.test(source)) keys.push('shift+tab');
    keysBySource.set(source, keys);
  }
  return keysBySource.get(source)!;
}
