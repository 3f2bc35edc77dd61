import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Report } from '../../messages/finding.js';
import { InputError } from '../../messages/input-error.js';
import type { Contract } from '../document/document.js';
import { contractFilePattern, findContracts } from '../document/find.js';
import { loadContract, parseContract } from '../document/load.js';
import { compareContracts } from './compare.js';
import { openRevision } from './git.js';

/** Compares each of `files` with its text at a git ref. No files means those in `contracts/`, then or now. */
export function compareWithRef(
  ref: string,
  files: readonly string[],
  { allowRemoval = false } = {},
): Report[] {
  const revision = openRevision(ref);
  const listOld = (folder: string): string[] =>
    revision.list(folder).filter((file) => contractFilePattern.test(file));
  const readOld = (file: string): Contract | undefined => {
    const text = revision.read(file);
    return text === undefined ? undefined : parseContract(text, `${ref}:${file}`);
  };
  const chosen = files.length > 0 ? files : [...new Set([...findContracts(), ...listOld('contracts')])];
  if (chosen.length === 0) {
    throw new InputError(
      `there is no contracts/*.contract.yaml, here or at ${ref}. Name the contract to compare.`,
    );
  }

  const reports: Report[] = [];
  const succeeded = new Set<string>();
  for (const file of chosen.filter((one) => existsSync(one))) {
    const next = loadContract(file);
    let old = readOld(file);
    if (!old) {
      // Renaming the file must not turn a breaking change into a new contract.
      const gone = listOld(dirname(file)).filter((one) => !existsSync(one));
      const former = gone.find((one) => readOld(one)?.name === next.name);
      if (former) succeeded.add(former);
      old = former === undefined ? undefined : readOld(former);
    }
    const { findings, summary } = old
      ? compareContracts(old, next)
      : { findings: [], summary: `The contract is new since ${ref}, so no consumer can break.` };
    reports.push({ title: `${ref} › ${file}`, findings, summary });
  }

  for (const file of chosen.filter((one) => !existsSync(one) && !succeeded.has(one))) {
    if (revision.read(file) === undefined)
      throw new InputError(`no such contract file, here or at ${ref}.`, { file });
    const message = `Breaking: the contract was deleted, so its consumers lose all that it promised at ${ref}.`;
    reports.push({
      title: `${ref} › ${file}`,
      findings: [{ rule: 'contract/removed', severity: allowRemoval ? 'note' : 'error', file, message }],
      summary: allowRemoval
        ? 'Its removal is allowed.'
        : 'Restore it or, if the stream is retired, pass --allow-removal.',
    });
  }
  return reports;
}
