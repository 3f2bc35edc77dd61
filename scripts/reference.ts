// Writes docs/reference.md from the doc comments of the built package. Run it with `npm run reference`.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeFileSync } from 'atomically';
import { readEntries } from './reference/api.js';
import { findCommentFaults } from './reference/comments.js';
import { formatReference } from './reference/page.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const entries = readEntries(root);
const help = execFileSync(process.execPath, [join(root, 'dist/cli/main.js'), '--help'], { encoding: 'utf8' });
writeFileSync(join(root, 'docs/reference.md'), formatReference(entries, help));

for (const fault of findCommentFaults(entries)) {
  console.error(fault);
  process.exitCode = 1;
}
