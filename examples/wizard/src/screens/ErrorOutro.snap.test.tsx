import { expect, test } from 'vitest';
import { makeStoreForSnapshot, renderSnapshot } from '../../test/kit.js';
import { ErrorOutro } from './ErrorOutro.js';

test('gives the reason in red', () => {
  const store = makeStoreForSnapshot({
    outcome: { ok: false, code: 'write_failed', reason: 'The disk is full.' },
  });
  expect(renderSnapshot(<ErrorOutro store={store} />, store).styled).toMatchSnapshot();
});
