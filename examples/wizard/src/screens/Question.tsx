import { Box, Text } from 'ink';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  keys: string;
  children: ReactNode;
}

export function Question({ title, keys, children }: Props): ReactNode {
  return (
    <Box flexDirection="column" gap={1} paddingX={1}>
      <Text bold color="cyan">
        {title}
      </Text>
      <Box flexDirection="column">{children}</Box>
      <Text dimColor>{keys} · Esc cancel</Text>
    </Box>
  );
}

export function optionsOf(labels: Record<string, string>): { value: string; label: string }[] {
  return Object.entries(labels).map(([value, label]) => ({ value, label }));
}
