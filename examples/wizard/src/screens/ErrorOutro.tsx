import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { WizardStore } from '../store.js';

export function ErrorOutro({ store }: { store: WizardStore }): ReactNode {
  const outcome = useStore(store, (state) => state.outcome);
  if (!outcome || outcome.ok) return null;
  const color = outcome.code === 'cancelled' ? 'yellow' : 'red';
  return (
    <Box flexDirection="column" gap={1} borderStyle="round" borderColor={color} paddingX={1}>
      <Text bold color={color}>
        Set-up stopped
      </Text>
      <Text>{outcome.reason}</Text>
    </Box>
  );
}
