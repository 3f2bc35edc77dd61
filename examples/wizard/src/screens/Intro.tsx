import { Box, Text, useInput } from 'ink';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { WizardStore } from '../store.js';

export function Intro({ store }: { store: WizardStore }): ReactNode {
  const installDir = useStore(store, (state) => state.installDir);
  useInput((_input, key) => {
    if (key.return) store.setState({ started: true });
  });
  return (
    <Box flexDirection="column" gap={1} borderStyle="round" borderColor="cyan" paddingX={1}>
      <Text bold>Welcome to the project wizard</Text>
      <Text>
        Three answers give you a web project that is ready to run.{'\n'}The files go in{' '}
        <Text color="cyan">{installDir === '.' ? 'this folder' : installDir}</Text>.
      </Text>
      <Text dimColor>Enter start · Esc cancel</Text>
    </Box>
  );
}
