import { Spinner, StatusMessage } from '@inkjs/ui';
import { Static } from 'ink';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { WizardStore } from '../store.js';

/** Stays mounted under the outro, so that a line logged in the last update is still printed. */
export function Progress({ store }: { store: WizardStore }): ReactNode {
  const { log, activity, outcome } = useStore(store);
  return (
    <>
      <Static items={log} style={{ width: '100%' }}>
        {({ tone, text }, index) => (
          <StatusMessage key={index} variant={tone}>
            {text}
          </StatusMessage>
        )}
      </Static>
      {!outcome && <Spinner label={activity} />}
    </>
  );
}
