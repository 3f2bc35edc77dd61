import { basename, join } from 'node:path';
import { findContracts } from '../../contract/document/find.js';
import { findUpward } from '../../host/packages/manifest.js';
import { portablePath } from '../../host/portable-path.js';
import type { Part } from './part.js';
import type { Project } from './project.js';
import { fillTemplate } from './template.js';

export function planContract({ folder }: Project): Part {
  const contracts = join(folder, 'contracts');
  const existing = findContracts(contracts);
  if (existing.length > 0) return { kept: existing.map((file) => `contracts/${basename(file)}`) };

  const schema = 'node_modules/inkproof/contracts/contract.schema.json';
  const toSchema = portablePath(join(findUpward(folder, schema) ?? folder, schema), contracts);
  return {
    files: {
      'contracts/app.contract.yaml': fillTemplate('app.contract.yaml', { SCHEMA: toSchema }),
      'contracts/app/stand-in.mjs': fillTemplate('stand-in.mjs'),
      'contracts/app/happy-path.ndjson': fillTemplate('happy-path.ndjson'),
    },
    advice: [
      'The contract checks a stand-in. Put your own command under `run` in contracts/app.contract.yaml.',
    ],
  };
}
