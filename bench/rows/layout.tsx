import { Box, Text } from 'ink';
import { renderScreen } from 'inkproof';
import { assertFits, assertReadable } from 'inkproof/assert';
import type { ReactNode } from 'react';
import type { Contenders, Row } from '../row.js';

function List({ items, turn }: { items: number; turn: number }): ReactNode {
  return (
    <Box borderStyle="round" flexDirection="column" paddingX={1}>
      {Array.from({ length: items }, (_, index) => (
        <Box key={index} gap={1}>
          <Text color="cyan">{index === turn % items ? '❯' : ' '}</Text>
          <Text>package-{index}</Text>
          <Text dimColor>what package {index} is for</Text>
        </Box>
      ))}
    </Box>
  );
}

/**
 * Each contender changes the screen and paints it. Ours then checks it, and the peer paints a second time, after a
 * render that changes nothing and so costs next to nothing. The floor does no more.
 */
function checkRow(name: string, check: typeof assertFits, items: number): Row {
  return {
    name: `A paint and \`${name}\`, ${items + 2} rows`,
    peer: 'two paints',
    floor: 'one paint',
    target: 1,
    async prepare(): Promise<Contenders> {
      let [turn, list] = [0, <List items={items} turn={0} />];
      const screen = await renderScreen(list, { columns: 100, rows: items + 4 });
      const paint = async (): Promise<string> => {
        // A new prop makes React commit, and so makes the frame stale, even if the list is the same.
        await screen.rerender(<Box minHeight={turn++ % 2}>{list}</Box>);
        return screen.frame;
      };
      const change = (): Promise<string> => {
        list = <List items={items} turn={turn} />;
        return paint();
      };
      return {
        ours: () => change().then(() => check(screen)),
        peer: () => change().then(paint),
        floor: change,
        close: () => screen.close(),
      };
    },
  };
}

export const rows: Row[] = [20, 198].flatMap((items) => [
  checkRow('toFit', assertFits, items),
  checkRow('toBeReadable', assertReadable, items),
]);
