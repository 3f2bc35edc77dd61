import type { AST } from '@eslint-community/regexpp';

/** A length up to which no text can make the pattern take more than `limit` steps. It errs on the short side. */
export function longestSafeText(pattern: AST.Pattern, flags: string, limit: number): number {
  const isAnchored = !flags.includes('m') && pattern.alternatives.every(startsAtStart);
  const isSafe = (length: number): boolean =>
    costOf(pattern, length).steps * (isAnchored ? 1 : length) <= limit;
  let safe = 0;
  for (let length = 4; length <= limit && isSafe(length); length *= 2) safe = length;
  return safe;
}

interface Cost {
  /** In how many ways the part can match at one place. What follows it is tried once for each. */
  ways: number;
  /** The steps that it takes to go through all of them. */
  steps: number;
}

function costOf(node: AST.Pattern | AST.Element, length: number): Cost {
  if (node.type === 'Backreference') return { ways: 1, steps: length };
  if (node.type === 'Quantifier') {
    const { ways, steps } = costOf(node.element, length);
    const most = Math.min(node.max, node.min + length);
    const paths = ways ** most;
    return { ways: paths * (most - node.min + 1), steps: paths * steps * Math.max(most, 1) };
  }
  if (!('alternatives' in node)) return { ways: 1, steps: 1 };
  const total = { ways: 0, steps: 1 };
  for (const { elements } of node.alternatives) {
    const isBackward = node.type === 'Assertion' && node.kind === 'lookbehind';
    let ways = 1;
    for (const element of isBackward ? elements.toReversed() : elements) {
      const cost = costOf(element, length);
      total.steps += ways * cost.steps;
      ways *= cost.ways;
    }
    total.ways += ways;
  }
  return node.type === 'Assertion' ? { ...total, ways: 1 } : total;
}

function startsAtStart({ elements: [first] }: AST.Alternative): boolean {
  return first?.type === 'Assertion' && first.kind === 'start';
}
