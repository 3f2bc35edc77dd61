import { expect, test } from 'vitest';
import { makeStoreForSnapshot, renderSnapshot } from '../../test/kit.js';
import { Intro } from './Intro.js';

test('welcomes the user', () => {
  const store = makeStoreForSnapshot();
  expect(renderSnapshot(<Intro store={store} />, store).frame).toMatchSnapshot();
});

test('names the install folder, and fits a narrow terminal', () => {
  const store = makeStoreForSnapshot({ installDir: 'apps/shop' });
  const snapshot = renderSnapshot(<Intro store={store} />, store, { columns: 44 });
  expect(snapshot.frame).toMatchSnapshot();
  expect(snapshot).toFit();
});
