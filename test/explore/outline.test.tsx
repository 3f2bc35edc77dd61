import { diffLines } from 'diff';
import fc from 'fast-check';
import { Box, Text, useApp, useInput } from 'ink';
import { explore } from 'inkproof';
import { useEffect, useState } from 'react';
import { expect, test } from 'vitest';
import { formatOutline, parseOutline } from '../../src/screen/formats/outline.js';

/** Every step is one component with other data, under one banner. The last screen names the answers. */
function Wizard({ questions }) {
  const [answers, setAnswers] = useState<string[]>([]);
  const [at, setAt] = useState(0);
  const { exit } = useApp();
  const options = ['Red', 'Green'];
  const question = questions[answers.length];
  useEffect(() => void (question || exit()), [question]);
  useInput((_, key) => {
    if (key.downArrow || key.upArrow) setAt(1 - at);
    if (key.return) setAnswers([...answers, options[at]]);
    if (key.escape) setAnswers(answers.slice(0, -1));
  });
  return (
    <Box flexDirection="column">
      <Text>Paint shop</Text>
      <Text>{question ?? `Thank you. The door is ${answers[0]}`}</Text>
      {question &&
        options.map((option, index) => (
          <Text key={option}>
            {index === at ? '›' : ' '} {option}
          </Text>
        ))}
    </Box>
  );
}

const outlineOf = async (questions, options = {}) =>
  (await explore(() => <Wizard questions={questions} />, options)).outline;

test('the outline has each screen once, whatever was chosen on the way', async () => {
  expect(await outlineOf(['Which door?', 'Which wall?'])).toMatchInlineSnapshot(`
    "━━ inkproof map, format 1 ━━

    ━━ Paint shop ━━
    │ Paint shop
    │ Which door?
    │ › Red
    │   Green
      enter → Which wall?

    ━━ Thank you. The door is Red ━━
    │ Paint shop
    │ Thank you. The door is Red
      then → (exit)

    ━━ Which wall? ━━
    │ Paint shop
    │ Which wall?
    │ › Red
    │   Green
      enter → Thank you. The door is Red
      escape → Paint shop"
  `);
});

test('it depends neither on the seed nor on a larger budget', async () => {
  const questions = ['Which door?', 'Which wall?', 'Which roof?'];
  expect(await outlineOf(questions, { seed: 7, steps: 700 })).toBe(await outlineOf(questions));
});

test('a new screen changes only its own lines and the routes to it', async () => {
  const before = await outlineOf(['Which door?', 'Which wall?', 'Which roof?']);
  const after = await outlineOf(['Which door?', 'Which wall?', 'Which gate?', 'Which roof?']);
  const removed = diffLines(before, after).flatMap(({ removed, value }) => (removed ? value : []));
  expect(removed).toEqual(['  escape → Which wall?\n', '  enter → Which roof?\n']);
});

test('an outline reads back as it was written', () => {
  const line = fc.string({ unit: fc.constantFrom('a', ' ', '│', '!', '━', '→', ',', '\\'), maxLength: 12 });
  const word = fc.constantFrom('enter', 'any key', '!', '→', 'comma');
  const screen = fc.record({
    name: fc.constantFrom('Start', 'a → b', '━━ x ━━'),
    frame: fc
      .array(
        line.map((row) => row.trimEnd()),
        { minLength: 1 },
      )
      .map((rows) => rows.join('\n')),
    routes: fc.array(
      fc.record({
        keys: fc.array(
          word.filter((key) => key !== '→'),
          { minLength: 1 },
        ),
        to: fc.constantFrom('(exit)', 'a → b'),
      }),
    ),
    findings: fc.array(line.map((text) => `crash: ${text}`)),
  });
  const property = fc.property(
    fc.array(screen),
    (screens) => void expect(parseOutline(formatOutline(screens))).toEqual(screens),
  );
  fc.assert(property, { seed: 1 });
  expect(parseOutline('━━ start ━━\nA storyboard')).toBeUndefined();
});
