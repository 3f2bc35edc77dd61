// The usual hand-made check: readline, and one Ajv oneOf over all events. It checks no order and no secrets.
import { createReadStream, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { Ajv } from 'ajv';

export async function check(unionFile, input) {
  const ajv = new Ajv({ strict: false, meta: false, validateSchema: false });
  const accepts = ajv.compile(JSON.parse(readFileSync(unionFile, 'utf8')));
  const lines = createInterface({ input, crlfDelay: Infinity });
  let failures = 0;
  lines.on('line', (line) => (failures += accepts(JSON.parse(line)) ? 0 : 1));
  await new Promise((resolve) => lines.once('close', resolve));
  if (failures > 0) throw new Error(`${failures} lines failed.`);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await check(process.argv[2], createReadStream(process.argv[3]));
