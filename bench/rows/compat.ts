import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { fromRoot, node } from '../contracts/command.js';
import { writeInputs } from '../contracts/inputs.js';
import type { Row } from '../row.js';

export const rows: Row[] = [
  ...[30, 300].flatMap((count) => [
    commandRow(`inkproof compat, ${count} events, all changed`, count, (files) => ['compat', ...files]),
    commandRow(`inkproof docs, ${count} events`, count, ([file]) => ['docs', file]),
  ]),
  commandRow('inkproof types, 300 events', 300, ([file]) => ['types', file]),
  ...[10, 100].map((megabytes): Row => ({
    name: `inkproof infer, ${megabytes} MB`,
    floor: 'parsing alone',
    prepare(scratch) {
      const { stream } = writeInputs(scratch, megabytes * 3600);
      return {
        ours: node(fromRoot('dist/cli/main.js'), 'infer', stream),
        floor: node(fromRoot('bench/contracts/parse-only.mjs'), stream),
      };
    },
  })),
];

type Files = [old: string, next: string];

function commandRow(name: string, count: number, args: (files: Files) => string[]): Row {
  return {
    name,
    floor: 'node -e 0',
    prepare: (scratch) => ({
      ours: node(fromRoot('dist/cli/main.js'), ...args(writeContracts(scratch, count))),
      floor: node('-e', '0'),
    }),
  };
}

/** The worst case for `compat`: the envelope and a shared definition change, so no event can be skipped. */
function writeContracts(folder: string, count: number): Files {
  const files: Files = [join(folder, 'old.contract.yaml'), join(folder, 'new.contract.yaml')];
  files.forEach((file, edition) =>
    writeFileSync(file, stringify(contractOf(count, edition), { aliasDuplicateObjects: false })),
  );
  return files;
}

function contractOf(count: number, edition: number): object {
  const text = { type: 'string' };
  const object = (properties: object): object => ({
    type: 'object',
    required: Object.keys(properties),
    properties,
  });
  const nameOf = (kind: number): string => `group_${kind % 5}/step_${kind}`;
  const events = Array.from({ length: count }, (_, kind) => {
    const data = object({
      path: { ...text, description: 'Relative to the project.' },
      [`count_${kind}`]: { type: 'integer', minimum: 0 },
      status: { enum: ['open', 'done', ...(edition > 0 && kind % 10 === 0 ? ['lost'] : [])] },
      files: { type: 'array', items: { $ref: '#/$defs/file' } },
      outcome: {
        oneOf: [object({ ok: { const: true }, value: text }), object({ ok: { const: false }, why: text })],
      },
    });
    return [nameOf(kind), { description: `Step ${kind} is over.`, schema: object({ data }) }];
  });
  return {
    inkproof: 1,
    name: 'app',
    version: `${edition + 1}.0.0`,
    discriminator: ['type', 'data.event'],
    $defs: {
      file: object({
        name: text,
        bytes: { type: edition > 0 ? 'number' : 'integer' },
        children: { type: 'array', items: { $ref: '#/$defs/file' } },
      }),
    },
    envelope: object({
      type: text,
      time: { ...text, format: 'date-time' },
      ...(edition > 0 && { run: text }),
    }),
    events: Object.fromEntries(events),
    order: events
      .slice(1)
      .map((_, kind) => ({ event: nameOf(kind + 1), after: nameOf(kind), same: 'data.path' })),
  };
}
