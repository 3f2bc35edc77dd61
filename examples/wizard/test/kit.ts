import { createSnapshotKit } from 'inkproof';
import { createWizardStore } from '../src/store.js';

export const { explore, makeStoreForSnapshot, renderSnapshot, renderScreen } = createSnapshotKit({
  createStore: () => createWizardStore(),
});
