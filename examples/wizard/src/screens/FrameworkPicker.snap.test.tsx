import { expect, test } from 'vitest';
import { makeStoreForSnapshot, renderSnapshot } from '../../test/kit.js';
import { FrameworkPicker } from './FrameworkPicker.js';

test('highlights the first framework', () => {
  const store = makeStoreForSnapshot();
  expect(renderSnapshot(<FrameworkPicker store={store} />, store).styled).toMatchSnapshot();
});
