import { Select } from '@inkjs/ui';
import type { ReactNode } from 'react';
import { type Framework, frameworks } from '../project.js';
import type { WizardStore } from '../store.js';
import { optionsOf, Question } from './Question.js';

export function FrameworkPicker({ store }: { store: WizardStore }): ReactNode {
  return (
    <Question title="Pick a framework" keys="↑↓ move · Enter choose">
      <Select
        options={optionsOf(frameworks)}
        onChange={(value) => store.setState({ framework: value as Framework })}
      />
    </Question>
  );
}
