import assert from 'node:assert';
import { Overrides } from '../../host/overrides.js';
import type { Screen } from '../screen.js';

/*
 * A callback gives `undefined` both when `expect(…).toBe(…)` has passed and when `rows.find(…)` has found nothing.
 * The value cannot tell them apart, so the callback's source does: it shows what is returned. Where that is a call
 * to a function of the test's own, we watch whether the call asserts anything.
 */

type Callback = (screen: Screen) => unknown;
type Kind = 'assertion' | 'look-up' | 'call';

/** Resolves to the callback's answer, or to `undefined` if it returned nothing and did not assert. */
export async function callAndJudge(callback: Callback, screen: Screen): Promise<boolean | undefined> {
  const kind = kindOf(callback);
  const stopWatching = kind === 'call' ? watchAssertions() : undefined;
  let result: unknown;
  let hasAsserted = kind === 'assertion';
  try {
    result = callback(screen);
    if (typeof Reflect.get(Object(result), 'then') === 'function') result = await result;
  } finally {
    if (stopWatching) hasAsserted = stopWatching();
  }
  return result === undefined ? hasAsserted || undefined : Boolean(result);
}

const assertMethods = Object.keys(assert).filter(
  (name) => /^[a-z]/.test(name) && name !== 'strict' && typeof Reflect.get(assert, name) === 'function',
);

/** `default` is what a bundler or a runner leaves of the name in `import assert from 'node:assert'`. */
const assertion = new RegExp(
  `^void\\b|\\b(expect|assert|should)(\\d*\\b|[A-Z]\\w*\\(\\)$)|\\b(${assertMethods.join('|')}|default|strict)\\(\\)$|^t\\.\\w+\\(\\)$`,
);
const lookUp = /\?\.|&&|\.(find|findLast|at|get|pop|shift)\(\)$|(?<!\(\))$/;

const kinds = new WeakMap<Callback, Kind>();

/** A callback that returns no value can only say no by throwing, so it counts as an assertion. */
function kindOf(callback: Callback): Kind {
  if (!kinds.has(callback)) {
    const others = returnedBy(String(callback)).filter((each) => !isAssertion(each));
    kinds.set(
      callback,
      others.length === 0 ? 'assertion' : others.some((each) => lookUp.test(each)) ? 'look-up' : 'call',
    );
  }
  return kinds.get(callback) as Kind;
}

function isAssertion(expression: string): boolean {
  // `row?.match(…)` is no assertion, and `row && expect(…)` may never get as far as one.
  return assertion.test(expression) && !/\?\.|&&/.test(expression);
}

const literals =
  /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\[^]|[^`\\])*`|(?<=(?:[(,=:[!&|?{;>]|\breturn)\s*)\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n])+\//g;

/** The expressions that a function returns, with all that is in parentheses left out: `rows.find()`. */
function returnedBy(source: string): string[] {
  // A bound function hides its source.
  if (/\{\s*\[native code\]\s*\}$/.test(source)) return ['bound()'];
  let outline = source
    .replace(literals, (literal) => (/^\/[/*]/.test(literal) ? '' : '""'))
    // Compilers call an imported function as `(0, module.name)(…)`.
    .replace(/\(0,\s*([\w$.]+)\)/g, '$1');
  for (let before = ''; before !== outline;)
    [before, outline] = [outline, outline.replace(/\([^()]*\)/g, '\0')];
  outline = outline.replace(/\s+(?=\??\.)/g, '');

  const arrow = /^[^{]*?=>\s*([^{\s][^]*)/.exec(outline);
  // The returns of a function that is declared in the body are not the callback's.
  const body = outline.slice(outline.indexOf('{')).replace(/(=>|\bfunction\b[^{]*)\s*\{[^{}]*\}/g, '');
  const returned = arrow ? [arrow] : [...body.matchAll(/\breturn\b *([^;}\n]*)/g)];
  // A bare `return` gives up early, with nothing found.
  return returned.map(([, expression = '']) =>
    expression
      .replace(/^await\b/, '')
      .replaceAll('\0', '()')
      .trim(),
  );
}

/** The returned function ends the watch, and tells whether `expect` or a method of node:assert was called. */
function watchAssertions(): () => boolean {
  const before = countExpects();
  const overrides = new Overrides();
  let hasAsserted = false;
  const handler: ProxyHandler<() => unknown> = {
    apply(method, self, args) {
      hasAsserted = true;
      return Reflect.apply(method, self, args);
    },
  };
  for (const owner of [assert, assert.strict] as unknown as Record<string, () => unknown>[])
    for (const name of assertMethods) overrides.wrap(owner, name, handler);
  return () => {
    overrides.restore();
    return hasAsserted || countExpects() > before;
  };
}

/** vitest and Jest count assertions for `expect.assertions`, and each keeps its state under a global symbol. */
function countExpects(): number {
  type State = { assertionCalls?: number } | undefined;
  const vitest = Reflect.get(globalThis, Symbol.for('expect-global')) as { getState(): State } | undefined;
  const jest = Reflect.get(globalThis, Symbol.for('$$jest-matchers-object')) as { state?: State } | undefined;
  return (vitest?.getState() ?? jest?.state)?.assertionCalls ?? 0;
}
