import { describeLive } from 'inkproof/vitest';
import { test } from 'vitest';
import { agentClis, promptThenResume } from './agent-clis.js';

for (const cli of agentClis) {
  describeLive(cli.command, { commands: [cli.command] }, () => {
    test('answers a prompt and resumes the session', () => promptThenResume(cli));
  });
}
