import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { WizardStore } from '../store.js';

export function SuccessOutro({ store }: { store: WizardStore }): ReactNode {
  const { name, installDir } = useStore(store);
  return (
    <Box flexDirection="column" gap={1} borderStyle="round" borderColor="green" paddingX={1}>
      <Text bold color="green">
        Project created: {name}
      </Text>
      <Box flexDirection="column">
        <Text>Next{installDir === '.' ? '' : `, in ${installDir}`}:</Text>
        <Text color="cyan">{'  npm install\n  npm run dev'}</Text>
      </Box>
    </Box>
  );
}
