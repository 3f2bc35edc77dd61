import { Spinner } from '@inkjs/ui';
import { Box, Static, Text } from 'ink';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { WizardStore } from '../store.js';

/** None is an emoji, whose width differs from one version of Ink to the next. */
const marks = {
  success: { symbol: '✓', color: 'green' },
  info: { symbol: '•', color: 'blue' },
  warning: { symbol: '!', color: 'yellow' },
  error: { symbol: '✗', color: 'red' },
};

/** Stays mounted under the outro, so that a line logged in the last update is still printed. */
export function Progress({ store }: { store: WizardStore }): ReactNode {
  const { log, activity, outcome } = useStore(store);
  return (
    <>
      <Static items={log} style={{ width: '100%' }}>
        {({ tone, text }, index) => (
          <Box key={index}>
            <Box width={2} flexShrink={0}>
              <Text color={marks[tone].color}>{marks[tone].symbol}</Text>
            </Box>
            <Text>{text}</Text>
          </Box>
        )}
      </Static>
      {!outcome && <Spinner label={activity} />}
    </>
  );
}
