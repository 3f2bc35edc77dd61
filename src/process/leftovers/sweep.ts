// The program that the watcher runs after a test process was killed. Its stdin is the ledger.
import { readFileSync } from 'node:fs';
import { tolerate } from '../../host/tolerate.js';
import { parseLines } from '../../ndjson/lines.js';
import { clearAway } from './leftover.js';
import type { Entry } from './watcher.js';

const entries = parseLines(readFileSync(0)) as unknown as Entry[];
const latest = new Map(entries.map(({ id, leftover }) => [id, leftover]));
// The newest goes first, so that a child process is killed before its sandbox is removed.
for (const leftover of [...latest.values()].reverse()) if (leftover) tolerate(() => clearAway(leftover));
