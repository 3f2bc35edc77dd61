import { expect, test } from 'vitest';
import { makeStoreForSnapshot, renderSnapshot } from '../../test/kit.js';
import { SuccessOutro } from './SuccessOutro.js';

test('says what to run next', () => {
  const store = makeStoreForSnapshot({ name: 'shop', installDir: 'apps/shop' });
  expect(renderSnapshot(<SuccessOutro store={store} />, store).frame).toMatchSnapshot();
});
