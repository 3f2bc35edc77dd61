import { expect, test } from 'vitest';
import { createProject, runNode } from '../../project.js';

test('a wait that sleeps while another screen works still ends, with nothing else to keep the process alive', async () => {
  const { folder } = createProject({
    'main.js': `import { Text, useInput } from 'ink'; import { renderScreen } from 'inkproof'; import React from 'react';
      const App = () => (useInput(() => {}), React.createElement(Text, null, 'up'));
      const [waiting, working] = await Promise.all([1, 2].map(() => renderScreen(React.createElement(App))));
      const [message] = await Promise.all([waiting.waitFor('never').catch(String), working.type('some keys')]);
      console.log(message);`,
  });
  expect((await runNode(['main.js'], { cwd: folder })).stdout).toContain('gave up: nothing is pending');
});
