import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Report } from '../../messages/finding.js';
import { InputError } from '../../messages/input-error.js';
import { contractFilePattern, findContracts } from '../document/find.js';
import { loadContract, parseContract } from '../document/load.js';
import { compareContracts } from './compare.js';
import { compareByHand, Moves } from './git/moves.js';
import { Revision } from './git/revision.js';

/** Compares each of `files` with its text at a git ref. No files means those in `contracts/`, then or now. */
export function compareWithRef(
  ref: string,
  files: readonly string[],
  { allowRemoval = false } = {},
): Report[] {
  const revision = new Revision(ref);
  const chosen =
    files.length > 0 ? files : [...new Set([...findContracts(), ...contractsAt(revision, 'contracts')])];
  if (chosen.length === 0) {
    throw new InputError(
      `there is no contracts/*.contract.yaml, here or at ${ref}. Name the contract to compare.`,
    );
  }
  const missing = chosen.filter((file) => !existsSync(file));
  const unknown = missing.find((file) => revision.read(file) === undefined);
  if (unknown) throw new InputError(`no such contract file, here or at ${ref}.`, { file: unknown });

  const present = chosen.filter((file) => existsSync(file));
  const arrived = present.filter((file) => revision.read(file) === undefined);
  const { formerPaths, leftBehind } = trace(revision, arrived, allowRemoval);
  const reports = present.map((file) =>
    compareOne(revision, file, arrived.includes(file) ? formerPaths.get(file) : file),
  );

  const succeeded = new Set([...formerPaths.values()].map((file) => resolve(file)));
  const removed = new Set([...missing, ...(files.length > 0 ? [] : leftBehind)]);
  for (const file of removed)
    if (!succeeded.has(resolve(file))) reports.push(reportRemoval(ref, file, allowRemoval));
  return reports;
}

/** Where the contracts that the revision lacks have come from, and what else was in those folders and is lost. */
function trace(
  revision: Revision,
  arrived: string[],
  allowRemoval: boolean,
): { formerPaths: Map<string, string>; leftBehind: string[] } {
  const formerPaths = new Map<string, string>();
  if (arrived.length === 0) return { formerPaths, leftBehind: [] };
  const moves = new Moves(revision, arrived);
  for (const file of arrived) {
    const former = moves.formerPath(file, loadContract(file).name);
    if (former === undefined) revision.requireTrackable(file);
    else formerPaths.set(file, former);
  }
  const lost = moves.withoutSuccessor([...formerPaths.keys()]);
  const vacated = [...formerPaths.values()]
    .map(dirname)
    .filter((folder) => findContracts(folder).length === 0);

  // A package that is renamed along with its contract looks just like one that is deleted while another is added.
  const doubtful = arrived.find(
    (file) => !formerPaths.has(file) && contractsAt(revision, dirname(file)).length === 0,
  );
  if (doubtful && lost.length > 0 && !allowRemoval) {
    throw new InputError(
      `this is not at ${revision.ref}, and may have been ${lost.slice(0, 3).join(' or ')}, which is gone. ` +
        `If that stream is retired, pass --allow-removal. Otherwise move a contract and change its name in separate changes. ${compareByHand}`,
      { file: doubtful },
    );
  }
  return { formerPaths, leftBehind: lost.filter((file) => vacated.includes(dirname(file))) };
}

function compareOne(revision: Revision, file: string, former: string | undefined): Report {
  const { ref } = revision;
  const title = `${ref} › ${file}`;
  const next = loadContract(file);
  if (former === undefined)
    return { title, findings: [], summary: `The contract is new since ${ref}, so no consumer can break.` };
  const { findings, summary } = compareContracts(
    parseContract(revision.read(former)!, `${ref}:${former}`),
    next,
  );
  return { title, findings, summary: former === file ? summary : `It was ${former}. ${summary}` };
}

function reportRemoval(ref: string, file: string, isAllowed: boolean): Report {
  const message = `Breaking: the contract was deleted, so its consumers lose all that it promised at ${ref}.`;
  return {
    title: `${ref} › ${file}`,
    findings: [{ rule: 'contract/removed', severity: isAllowed ? 'note' : 'error', file, message }],
    summary: isAllowed
      ? 'Its removal is allowed.'
      : 'Restore it or, if the stream is retired, pass --allow-removal.',
  };
}

function contractsAt(revision: Revision, folder: string): string[] {
  return revision.list(folder).filter((file) => contractFilePattern.test(file));
}
