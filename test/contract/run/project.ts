import { createFolder } from '../../project.js';

const prelude = `import { createInterface } from 'node:readline';
const emit = (event) => console.log(JSON.stringify(typeof event === 'string' ? { type: event } : event));
const answers = () => createInterface({ input: process.stdin });
`;

/** A project whose scenario `job` runs `script`, which has `emit` and `answers`. `rest` adds to the contract. */
export function createJob(script: string, scenario = {}, rest = {}) {
  const contract = {
    inkproof: 1,
    name: 'app',
    version: '1.0.0',
    discriminator: 'type',
    events: { ask: {}, got: {}, done: {} },
    scenarios: { job: { run: ['node', 'cli.mjs'], ...scenario } },
    ...rest,
  };
  const project = createFolder({
    'package.json': '{}',
    'cli.mjs': prelude + script,
    'app.contract.json': JSON.stringify(contract, null, 2),
  });
  return {
    ...project,
    /** `findings` leaves out those about coverage. */
    async check(flags = '', env = {}) {
      const run = await project.run(`inkproof check app.contract.json --format json ${flags}`, env);
      const { findings = [], reports = [] } = run.stdout ? JSON.parse(run.stdout) : {};
      const own = findings.filter(({ rule }) => !rule.startsWith('coverage/'));
      return { ...run, findings: own, rules: own.map(({ rule }) => rule), summary: reports[0]?.summary };
    },
  };
}
