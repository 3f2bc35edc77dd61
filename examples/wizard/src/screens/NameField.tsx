import { StatusMessage, TextInput } from '@inkjs/ui';
import { Box, Text } from 'ink';
import { type ReactNode, useCallback, useState } from 'react';
import { defaults, findNameFault } from '../project.js';
import type { WizardStore } from '../store.js';
import { Question } from './Question.js';

export function NameField({ store }: { store: WizardStore }): ReactNode {
  const [fault, setFault] = useState<string>();
  // TextInput calls a new onChange even when the text is the same, which would hide the fault at once.
  const clearFault = useCallback(() => setFault(undefined), []);

  function submit(text: string): void {
    const name = text.trim() || defaults.name;
    const found = findNameFault(name);
    if (found) setFault(found);
    else store.setState({ name });
  }

  return (
    <Question title="Name your project" keys="Enter confirm">
      <Box gap={1}>
        <Text color="cyan">›</Text>
        <TextInput placeholder={defaults.name} onChange={clearFault} onSubmit={submit} />
      </Box>
      {fault && <StatusMessage variant="error">{fault}</StatusMessage>}
    </Question>
  );
}
