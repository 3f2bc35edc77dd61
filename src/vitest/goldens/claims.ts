import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import type { RunSettings } from '../run/projects.js';

/** What a test of this run needs a golden to hold. */
export interface Claim {
  test: string;
  text: string;
}

/** Without the plugin there is no folder that the workers share, and only this file's claims are known. */
const own = new Map<string, Claim>();

/** Claims a golden for the rest of the run. If a test in any worker was first, it gives that test's claim. */
export function claimGolden(path: string, claim: Claim): Claim | undefined {
  const settings = inject('inkproof' as never) as RunSettings | undefined;
  if (!settings) return own.get(path) ?? void own.set(path, claim);

  const place = join(settings.claims, createHash('sha256').update(path).digest('hex'));
  const draft = join(settings.claims, randomUUID());
  mkdirSync(draft, { recursive: true, mode: 0o700 });
  writeFileSync(join(draft, 'claim.json'), JSON.stringify(claim));
  try {
    // Renaming a folder onto one that is not empty fails. So only the first worker's rename succeeds, and
    // nobody reads a claim that is half written.
    renameSync(draft, place);
    return undefined;
  } catch {
    return JSON.parse(readFileSync(join(place, 'claim.json'), 'utf8')) as Claim;
  }
}
