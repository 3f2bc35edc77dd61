import fc from 'fast-check';
import { Box, Text } from 'ink';
import { renderSnapshot } from 'inkproof';
import { expect, test } from 'vitest';
import { misfitOf } from './messages.js';

type Tree = { words: number[] } | { props: object; children: Tree[] };

const perhaps = <Value,>(value: fc.Arbitrary<Value>) => fc.option(value, { nil: undefined, freq: 2 });
const withoutUndefined = (props: object) =>
  Object.fromEntries(Object.entries(props).filter(([, value]) => value !== undefined));

function trees(props: Record<string, fc.Arbitrary<unknown>>) {
  return fc.letrec<{ tree: Tree }>((tie) => ({
    tree: fc.oneof(
      { maxDepth: 3 },
      fc.record({ words: fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 1, maxLength: 3 }) }),
      fc.record({
        props: fc.record(props).map(withoutUndefined),
        children: fc.array(tie('tree'), { minLength: 1, maxLength: 3 }),
      }),
    ),
  })).tree;
}

/** Each text has a letter of its own, so counting letters tells whether any of it is missing. */
function build(tree: Tree, written: string[] = [], key = 0) {
  if ('children' in tree) {
    return (
      <Box key={key} {...tree.props}>
        {tree.children.map((child, index) => build(child, written, index))}
      </Box>
    );
  }
  const letter = 'abcdefghijklmnopqrstuvwxyzABCD'[written.length];
  const text = tree.words.map((length) => letter.repeat(length)).join(' ');
  written.push(text);
  return <Text key={key}>{text}</Text>;
}

const letters = (text: string) => text.replace(/[^a-z]/gi, '').length;

test('text is reported as lost exactly when the frame lacks some of it', () => {
  const anyTree = trees({
    flexDirection: fc.constantFrom('row', 'column', 'column-reverse'),
    width: perhaps(fc.integer({ min: 4, max: 30 })),
    height: perhaps(fc.integer({ min: 2, max: 6 })),
    flexShrink: perhaps(fc.constant(0)),
    overflow: perhaps(fc.constant('hidden')),
    paddingLeft: perhaps(fc.constant(1)),
    borderStyle: perhaps(fc.constant('single')),
  });
  const seen = new Set<boolean>();
  fc.assert(
    fc.property(anyTree, (tree) => {
      const written: string[] = [];
      const result = renderSnapshot(build(tree, written), { columns: 40, rows: 200, allowEmpty: true });
      // The list of faults is cut short, so a long one may hide the kind that is sought.
      const isLost = /is (drawn over|squeezed away|cut off)|… and \d+ more/.test(misfitOf(result));
      seen.add(isLost);
      expect(isLost).toBe(letters(result.frame) < letters(written.join('')));
    }),
    { seed: 1, numRuns: 200 },
  );
  expect(seen.size).toBe(2);
});

test('an app that follows the height of the terminal fits the size that the message gives', () => {
  const columnTree = trees({
    flexDirection: fc.constant('column'),
    gap: perhaps(fc.constant(1)),
    marginY: perhaps(fc.constant(1)),
    paddingTop: perhaps(fc.constant(1)),
    flexShrink: perhaps(fc.constant(0)),
    overflow: perhaps(fc.constant('hidden')),
  });
  fc.assert(
    fc.property(columnTree, fc.integer({ min: 2, max: 6 }), (tree, rows) => {
      const at = (size: number) =>
        renderSnapshot(
          <Box height={size - 1} flexDirection="column">
            {build(tree)}
          </Box>,
          { columns: 12, rows: size, allowEmpty: true },
        );
      const message = misfitOf(at(rows));
      fc.pre(message !== '');
      expect(at(Number(/would fit 12×(\d+)/.exec(message)?.[1]))).toFit();
    }),
    { seed: 1, numRuns: 60 },
  );
});
