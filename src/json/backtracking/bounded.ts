import { createRequire } from 'node:module';
import type { AST } from '@eslint-community/regexpp';
import { InputError } from '../../messages/input-error.js';
import { compileProgram, type Program } from './program.js';
import { MAX_TRIES, rehearse } from './rehearse.js';
import { longestSafeText } from './worst-case.js';

/**
 * A user's regular expression, which throws an `InputError` where it would backtrack without end. Its work is
 * counted and not timed, so the verdict is the same on every host. `name` stands for a pattern that must not be shown.
 */
export function boundedRegExp(source: string, flags: string, name?: string): RegExp {
  const plain = new RegExp(source, flags);
  // With no repeat, the work at each place in the text has a fixed bound.
  if (!/[*+{]/.test(source)) return plain;
  const key = JSON.stringify([source, flags, name]);
  if (!classes.has(key)) {
    if (classes.size >= 1000) classes.clear();
    classes.set(key, guard(plain, name ?? `the regular expression /${source}/`));
  }
  return new (classes.get(key)!)(source, flags);
}

/** A test file builds the same rules for each stream, and a pattern need be parsed only once. */
const classes = new Map<string, Guarded>();

type Guarded = new (source: string, flags: string) => RegExp;

function guard(plain: RegExp, name: string): Guarded {
  let search: Search | undefined;
  // `matchAll` and `split` make a copy with the constructor, so the class itself has to hold the guard.
  return class extends RegExp {
    override exec(text: string): RegExpExecArray | null {
      search ??= prepare(plain, name);
      const start = search(text, this.global || this.sticky ? this.lastIndex : 0);
      if (start === undefined) {
        this.lastIndex = 0;
        return null;
      }
      if (this.global) this.lastIndex = start;
      else if (start > 0 && !this.sticky) return execFrom(this, text, start);
      return super.exec(text);
    }
  };
}

/** Where it is safe to start looking for the first match from `start` on, or `undefined` if there is none. */
type Search = (text: string, start: number) => number | undefined;

function prepare({ source, flags }: RegExp, name: string): Search {
  const library = createRequire(import.meta.url)(
    '@eslint-community/regexpp',
  ) as typeof import('@eslint-community/regexpp');
  const pattern: AST.Pattern = new library.RegExpParser().parsePattern(source, 0, source.length, {
    unicode: flags.includes('u'),
    unicodeSets: flags.includes('v'),
  });
  const safeLength = longestSafeText(pattern, flags, MAX_TRIES);
  let program: Program | 'too large' | undefined;
  return (text, start) => {
    if (text.length <= safeLength) return start;
    program ??= compileProgram(pattern, flags);
    const outcome = program === 'too large' ? start : rehearse(program, text, start);
    if (outcome !== 'endless') return outcome;
    throw new InputError(
      `${name} backtracks without end on a text of ${text.length} characters. ` +
        'Rewrite it so that a text can match in only one way, such as a+ in place of (a+)+.',
    );
  };
}

function execFrom({ source, flags }: RegExp, text: string, start: number): RegExpExecArray | null {
  return Object.assign(new RegExp(source, `${flags}g`), { lastIndex: start }).exec(text);
}
