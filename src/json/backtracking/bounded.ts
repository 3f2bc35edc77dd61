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
  // With no repeat, the work at each place in the text has a fixed bound.
  if (!/[*+{]/.test(source)) return new RegExp(source, flags);
  const key = JSON.stringify([source, flags, name]);
  if (!classes.has(key)) {
    if (classes.size >= 1000) classes.clear();
    classes.set(key, guard(new RegExp(source, flags), name ?? `the regular expression /${source}/`));
  }
  return new (classes.get(key)!)(source, flags);
}

/** A test file builds the same rules for each stream, and a pattern need be parsed only once. */
const classes = new Map<string, Guarded>();

type Guarded = new (source: string, flags: string) => RegExp;

function guard(plain: RegExp, name: string): Guarded {
  const pattern = parse(plain);
  const safeLength = longestSafeText(pattern, plain.flags, MAX_TRIES);
  let program: Program | 'too large' | undefined;

  /** Where it is safe to start looking for the first match from `start` on, or `undefined` if there is none. */
  function safeStart(text: string, start: number): number | undefined {
    if (text.length <= safeLength) return start;
    program ??= compileProgram(pattern, plain.flags);
    const outcome = program === 'too large' ? start : rehearse(program, text, start);
    if (outcome !== 'endless') return outcome;
    throw new InputError(
      `${name} backtracks without end on a text of ${text.length} characters. ` +
        'Rewrite it so that a text can match in only one way, such as a+ in place of (a+)+.',
    );
  }

  // `matchAll` and `split` make a copy with the constructor, so the class itself has to hold the guard.
  return class extends RegExp {
    override exec(text: string): RegExpExecArray | null {
      const start = safeStart(text, this.global || this.sticky ? this.lastIndex : 0);
      if (start === undefined) {
        this.lastIndex = 0;
        return null;
      }
      if (this.global) this.lastIndex = start;
      else if (start > 0 && !this.sticky) return execFrom(this, text, start);
      return super.exec(text);
    }

    // The engine takes a slow path for any subclass, so the calls that run on every line go round it where they can.
    override test(text: string): boolean {
      return text.length > safeLength || plain.global || plain.sticky ? super.test(text) : plain.test(text);
    }

    override [Symbol.search](text: string): number {
      return text.length > safeLength ? super[Symbol.search](text) : text.search(plain);
    }

    override [Symbol.matchAll](text: string): ReturnType<RegExp[typeof Symbol.matchAll]> {
      return text.length > safeLength || this.lastIndex > 0
        ? super[Symbol.matchAll](text)
        : text.matchAll(plain);
    }
  };
}

function parse({ source, flags }: RegExp): AST.Pattern {
  const library = createRequire(import.meta.url)(
    '@eslint-community/regexpp',
  ) as typeof import('@eslint-community/regexpp');
  const modes = { unicode: flags.includes('u'), unicodeSets: flags.includes('v') };
  return new library.RegExpParser().parsePattern(source, 0, source.length, modes);
}

function execFrom({ source, flags }: RegExp, text: string, start: number): RegExpExecArray | null {
  return Object.assign(new RegExp(source, `${flags}g`), { lastIndex: start }).exec(text);
}
