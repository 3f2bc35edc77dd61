import { createSnapshotKit } from 'inkproof';
import { createWizardStore } from '../src/store.js';

export const { makeStoreForSnapshot, renderSnapshot, renderScreen } = createSnapshotKit({
  createStore: () => createWizardStore(),
});
