import { MultiSelect } from '@inkjs/ui';
import type { ReactNode } from 'react';
import { defaults, type Feature, features } from '../project.js';
import type { WizardStore } from '../store.js';
import { optionsOf, Question } from './Question.js';

export function FeaturePicker({ store }: { store: WizardStore }): ReactNode {
  return (
    <Question title="Choose features" keys="↑↓ move · Space toggle · Enter create">
      <MultiSelect
        options={optionsOf(features)}
        defaultValue={defaults.features}
        onSubmit={(values) => store.setState({ features: values as Feature[] })}
      />
    </Question>
  );
}
