import { randomUUID } from 'node:crypto';
import { openSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The descriptor of a new file, open for reading too. It has no name, so even a killed run leaves nothing. */
export function openScratchFile(mode: 'append' | 'write' = 'append'): number {
  const path = join(tmpdir(), `inkproof-${randomUUID()}`);
  const file = openSync(path, mode === 'append' ? 'ax+' : 'wx+', 0o600);
  unlinkSync(path);
  return file;
}
