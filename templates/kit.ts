import { createSnapshotKit } from 'inkproof';
// The matchers and their types: toFit, toBeReadable, toMatchNdjson and toSatisfyContract.
import 'inkproof/vitest';

// Every screen test imports these, bound to the app's store and providers.
export const {
  explore,
  makeStoreForSnapshot,
  renderSnapshot,
  renderScreen,
  renderHook,
  renderAtWidths,
} = createSnapshotKit({
  // createStore: () => createAppStore(),
  // wrapper: Providers,
  columns: 80,
  rows: 24,
});
