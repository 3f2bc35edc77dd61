import { expect, test } from 'vitest';
import { makeStoreForSnapshot, renderSnapshot } from '../../test/kit.js';
import { Progress } from './Progress.js';

test('shows the log above the spinner', () => {
  const store = makeStoreForSnapshot({
    log: [
      { tone: 'success', text: 'Created package.json' },
      { tone: 'warning', text: 'Rate limited. Trying again in 1 s' },
    ],
  });
  expect(renderSnapshot(<Progress store={store} />, store).frame).toMatchSnapshot();
});
