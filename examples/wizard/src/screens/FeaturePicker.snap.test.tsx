import { expect, test } from 'vitest';
import { makeStoreForSnapshot, renderSnapshot } from '../../test/kit.js';
import { FeaturePicker } from './FeaturePicker.js';

test('starts with tests chosen', () => {
  const store = makeStoreForSnapshot();
  expect(renderSnapshot(<FeaturePicker store={store} />, store).frame).toMatchSnapshot();
});
