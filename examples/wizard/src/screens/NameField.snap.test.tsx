import { expect, test } from 'vitest';
import { makeStoreForSnapshot, renderScreen, renderSnapshot } from '../../test/kit.js';
import { NameField } from './NameField.js';

test('offers a default name', () => {
  const store = makeStoreForSnapshot();
  expect(renderSnapshot(<NameField store={store} />, store).frame).toMatchSnapshot();
});

test('explains an invalid name until it is edited', async () => {
  const store = makeStoreForSnapshot();
  const screen = await renderScreen(<NameField store={store} />, store);
  await screen.type('shop!');
  await screen.press('enter');
  expect(screen.frame).toMatchSnapshot();
  await screen.press('backspace');
  expect(screen.frame).not.toContain('Use lowercase');
  await screen.press('enter');
  expect(store.getState().name).toBe('shop');
});
