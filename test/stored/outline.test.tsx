import { readFileSync, unlinkSync } from 'node:fs';
import { Box, Text, useApp, useInput } from 'ink';
import { explore } from 'inkproof';
import { useEffect, useState } from 'react';
import { expect, test } from 'vitest';
import { readMap } from '../../src/report/map/comparison.js';

const stored = readFileSync(new URL('fixtures/v2/outline/notes.txt', import.meta.url), 'utf8');

/** An app with each kind of row that an outline has. */
function Notes() {
  const [view, setView] = useState('menu');
  const { exit } = useApp();
  useEffect(() => {
    const timer = view === 'saving' ? setTimeout(() => setView('saved'), 1000) : undefined;
    return () => clearTimeout(timer);
  }, [view]);
  useInput((input, key) => {
    if (view === 'saved') setView('menu');
    if (view !== 'menu') return;
    if (key.return || input === ',') setView('saving');
    if (input === 'q') exit();
    if (input === 'd') unlinkSync('no-such-notes.txt');
    if (input === 'x') throw new Error('no note is open');
  });
  if (view !== 'menu')
    return <Text>{view === 'saving' ? 'Saving' : 'Saved 完了\n\n━━ a → b ━━\n! done'}</Text>;
  return (
    <Box borderStyle="round" width={12}>
      <Text>Notes</Text>
    </Box>
  );
}

test('an outline has the bytes that were stored in format 1', async () => {
  const { map } = await explore(() => <Notes />).catch((error) => error);
  expect(map.outline).toBe(stored);
});

test('an outline in format 1 opens as a map', () => {
  expect(readMap(stored)).toMatchObject([
    {
      name: 'Notes',
      routes: [
        { keys: ['enter', 'comma'], to: 'Saving' },
        { keys: ['d'], to: '(tries to delete no-such-notes.txt)' },
        { keys: ['q'], to: '(exit)' },
        { keys: ['x'], to: '(crash)' },
      ],
      findings: ['crash: no note is open'],
    },
    { name: 'Saved 完了', frame: 'Saved 完了\n\n━━ a → b ━━\n! done', findings: [] },
    { name: 'Saving', routes: [{ keys: ['wait'], to: 'Saved 完了' }] },
  ]);
});
