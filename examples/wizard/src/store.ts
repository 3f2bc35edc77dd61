import { createStore, type StoreApi } from 'zustand/vanilla';
import { claudeCode } from './claude-code.js';
import { cancelled, type Outcome } from './outcome.js';
import { type Answers, defaults } from './project.js';
import { describeNotice, type Job, type LogLine, runSetup } from './setup.js';

export interface WizardState extends Job {
  started: boolean;
  framework: Answers['framework'] | undefined;
  name: string | undefined;
  features: Answers['features'] | undefined;
  log: LogLine[];
  activity: string;
  outcome: Outcome | undefined;
  /** Writes the project, once, however often it is called. */
  install: () => Promise<void>;
  /** Stops the wizard, and resolves when whatever it had written is gone. */
  cancel: () => Promise<void>;
}

export type WizardStore = StoreApi<WizardState>;

export function createWizardStore(initial: Partial<Job & Answers> = {}): WizardStore {
  const interrupt = new AbortController();
  let installing: Promise<void> | undefined;

  return createStore<WizardState>((set, get) => ({
    cwd: '.',
    installDir: '.',
    description: undefined,
    agent: claudeCode('claude'),
    retryDelayMs: 1000,
    started: false,
    framework: undefined,
    name: undefined,
    features: undefined,
    log: [],
    activity: 'Writing files',
    outcome: undefined,
    ...initial,

    install: () => {
      const { framework = defaults.framework, name = defaults.name, features = defaults.features } = get();
      installing ??= runSetup(get(), { framework, name, features }, interrupt.signal, (notice) => {
        const line = describeNotice(notice);
        if (line) set({ log: [...get().log, line] });
        if (notice.kind === 'agent_started') set({ activity: 'The agent is writing the README' });
      }).then((outcome) => set({ outcome }));
      return installing;
    },

    cancel: async () => {
      interrupt.abort();
      if (installing) await installing;
      else set({ outcome: get().outcome ?? cancelled });
    },
  }));
}
