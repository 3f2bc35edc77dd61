import { useApp, useInput } from 'ink';
import { type ReactNode, useEffect } from 'react';
import { useStore } from 'zustand';
import { ErrorOutro } from './screens/ErrorOutro.js';
import { FeaturePicker } from './screens/FeaturePicker.js';
import { FrameworkPicker } from './screens/FrameworkPicker.js';
import { Intro } from './screens/Intro.js';
import { NameField } from './screens/NameField.js';
import { Progress } from './screens/Progress.js';
import { SuccessOutro } from './screens/SuccessOutro.js';
import type { WizardStore } from './store.js';

export function Wizard({ store }: { store: WizardStore }): ReactNode {
  const { started, framework, name, features, outcome, install, cancel } = useStore(store);
  const { exit } = useApp();
  const answered = started && framework !== undefined && name !== undefined && features !== undefined;

  useInput((_input, key) => {
    if (key.escape) void cancel();
  });
  useEffect(() => {
    if (answered) void install();
  }, [answered, install]);
  useEffect(() => {
    if (outcome) exit();
  }, [outcome, exit]);

  if (answered || outcome) {
    return (
      <>
        <Progress store={store} />
        {outcome && (outcome.ok ? <SuccessOutro store={store} /> : <ErrorOutro store={store} />)}
      </>
    );
  }
  if (!started) return <Intro store={store} />;
  if (framework === undefined) return <FrameworkPicker store={store} />;
  if (name === undefined) return <NameField store={store} />;
  return <FeaturePicker store={store} />;
}
