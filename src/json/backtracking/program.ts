import type { AST } from '@eslint-community/regexpp';

/** A regular expression as a graph of steps, in which each choice is a `Fork`. */
export interface Program {
  start: Step;
  /** Whether it reads whole code points, as with the `u` flag. */
  isUnicode: boolean;
  /** Whether what can match at a place depends on what a group matched earlier. */
  hasBackreference: boolean;
  /** Whether it matches just what the engine does. If not, it only estimates the engine's work. */
  isExact: boolean;
}

export type Step =
  | Fork
  | { kind: 'character'; takes: (code: number) => boolean; isBackward: boolean; next: Step }
  | { kind: 'edge'; test: RegExp; next: Step }
  | { kind: 'look'; body: Step; negate: boolean; next: Step }
  /** The end of one turn of a repeat, which fails if the turn has read nothing. */
  | { kind: 'progress'; since: Fork; next: Step }
  | { kind: 'mark'; slot: number; next: Step }
  | { kind: 'backreference'; slot: number; next: Step }
  | { kind: 'end' };

export interface Fork {
  kind: 'fork';
  id: number;
  first: Step;
  second: Step;
}

/** Counted repeats are written out, so nested ones can make a program too large to hold. */
export function compileProgram(pattern: AST.Pattern, flags: string): Program | 'too large' {
  const end: Step = { kind: 'end' };
  const program: Program = {
    start: end,
    isUnicode: /[uv]/.test(flags),
    hasBackreference: false,
    isExact: !flags.includes('v'),
  };
  const ownFlags = flags.replace(/[dgy]/g, '');
  const characterTests = new Map<string, (code: number) => boolean>();
  let [size, forks] = [0, 0];
  const fork = (first: Step, second: Step): Fork => ({ kind: 'fork', id: forks++, first, second });

  function choice(alternatives: AST.Alternative[], next: Step, isBackward: boolean): Step {
    const sequence = ({ elements }: AST.Alternative): Step =>
      (isBackward ? elements : elements.toReversed()).reduce(
        (rest, one) => element(one, rest, isBackward),
        next,
      );
    return alternatives.map(sequence).reduceRight((second, first) => fork(first, second));
  }

  function repeat(node: AST.Quantifier, next: Step, isBackward: boolean): Step {
    const optionalTurn = (after: Step | undefined): Step => {
      const turn = fork(next, next);
      const progress: Step = { kind: 'progress', since: turn, next: after ?? turn };
      turn[node.greedy ? 'first' : 'second'] = element(node.element, progress, isBackward);
      return turn;
    };
    let step = next;
    if (node.max === Infinity) step = optionalTurn(undefined);
    else for (let count = node.min; count < node.max && size < MAX_SIZE; count++) step = optionalTurn(step);
    for (let count = 0; count < node.min && size < MAX_SIZE; count++)
      step = element(node.element, step, isBackward);
    return step;
  }

  function element(node: AST.Element, next: Step, isBackward: boolean): Step {
    size++;
    switch (node.type) {
      case 'Quantifier':
        return repeat(node, next, isBackward);
      case 'Group':
        if (node.modifiers) program.isExact = false;
        return choice(node.alternatives, next, isBackward);
      case 'CapturingGroup': {
        if (node.references.length === 0) return choice(node.alternatives, next, isBackward);
        // A group is at least two characters long, so its offset gives it two slots of its own.
        const slot = node.start * 2;
        return {
          kind: 'mark',
          slot,
          next: choice(node.alternatives, { kind: 'mark', slot: slot + 1, next }, isBackward),
        };
      }
      case 'Backreference':
        [program.hasBackreference, program.isExact] = [true, false];
        return { kind: 'backreference', slot: [node.resolved].flat()[0]!.start * 2, next };
      case 'Assertion':
        if (!('alternatives' in node))
          return { kind: 'edge', test: new RegExp(node.raw, `${ownFlags}y`), next };
        return {
          kind: 'look',
          body: choice(node.alternatives, end, node.kind === 'lookbehind'),
          negate: node.negate,
          next,
        };
      default: {
        // Out of its place, a character such as `\1` or `{` could mean something else.
        const source = node.type === 'Character' ? escapeCode(node.value, program.isUnicode) : node.raw;
        if (!characterTests.has(source)) characterTests.set(source, characterTest(source, ownFlags));
        return { kind: 'character', takes: characterTests.get(source)!, isBackward, next };
      }
    }
  }

  program.start = choice(pattern.alternatives, end, false);
  return size < MAX_SIZE ? program : 'too large';
}

const MAX_SIZE = 200_000;

function escapeCode(code: number, isUnicode: boolean): string {
  return isUnicode ? `\\u{${code.toString(16)}}` : `\\u${code.toString(16).padStart(4, '0')}`;
}

/** The engine itself says what a class holds, with its case folding and Unicode properties. */
function characterTest(source: string, flags: string): (code: number) => boolean {
  const test = new RegExp(source, flags);
  const ascii: (boolean | undefined)[] = Array.from({ length: 128 });
  return (code) =>
    code < 128
      ? (ascii[code] ??= test.test(String.fromCharCode(code)))
      : test.test(String.fromCodePoint(code));
}
