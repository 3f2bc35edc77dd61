import { expect, test } from 'vitest';
import { Wizard } from '../src/Wizard.js';
import { explore } from './kit.js';

test('no key or text breaks the wizard, and its screens and routes stay as they are', async () => {
  const map = await explore(
    (store, { folder }) => {
      store.setState({ cwd: folder });
      return <Wizard store={store} />;
    },
    {
      sizes: [
        [80, 24],
        [40, 24],
      ],
      steps: 4000,
    },
  );
  expect(map.outline).toMatchSnapshot();
});
