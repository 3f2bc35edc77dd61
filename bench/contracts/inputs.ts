import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';

export interface Inputs {
  contract: string;
  /** The same schemas as one `oneOf`, for the peer. */
  union: string;
  stream: string;
}

/** Writes a contract of 30 event kinds with order rules, and a stream that satisfies it. */
export function writeInputs(folder: string, lineCount: number, { textLength = 0 } = {}): Inputs {
  const files = {
    contract: join(folder, 'app.contract.yaml'),
    union: join(folder, 'union.json'),
    stream: join(folder, 'run.ndjson'),
  };
  writeFileSync(files.contract, stringify(contract, { aliasDuplicateObjects: false }));
  writeFileSync(files.union, JSON.stringify(union));
  writeFileSync(files.stream, '');
  const text = 'const total = items.map((item) => item.price);\n// Sums the "open" orders.\n'.repeat(100);
  for (let start = 0; start < lineCount; start += 10_000) {
    const lines = Array.from({ length: Math.min(10_000, lineCount - start) }, (_, offset) => {
      const index = start + offset;
      const kind = index === 0 ? 0 : index === lineCount - 1 ? 29 : 1 + ((index - 1) % 28);
      return `${JSON.stringify(eventAt(index, kind, text.slice(0, textLength)))}\n`;
    });
    appendFileSync(files.stream, lines.join(''));
  }
  return files;
}

const types = ['lifecycle', 'progress', 'result', 'tool', 'status'];
const kinds = Array.from({ length: 30 }, (_, kind) => ({ type: types[kind % 5]!, event: `step_${kind}` }));
const nameOf = (kind: number): string => `${kinds[kind]!.type}/${kinds[kind]!.event}`;

const envelope = {
  type: 'object',
  required: ['v', '@timestamp', 'type', 'session_id', 'data'],
  properties: { v: { const: 1 }, '@timestamp': { type: 'string' }, session_id: { type: 'string' } },
};

const dataSchema = (kind: number): { properties: object } & Record<string, unknown> => ({
  type: 'object',
  required: ['path', `count_${kind}`, 'status'],
  properties: {
    path: { type: 'string' },
    [`count_${kind}`]: { type: 'integer', minimum: 0 },
    status: { enum: ['open', 'done'] },
    tags: { type: 'array', items: { type: 'string' } },
  },
});

const contract = {
  inkproof: 1,
  name: 'app',
  version: '1.0.0',
  discriminator: ['type', 'data.event'],
  envelope,
  events: Object.fromEntries(kinds.map((_, kind) => [nameOf(kind), { schema: { properties: { data: dataSchema(kind) } } }])),
  order: [
    { event: nameOf(0), count: 1, first: true },
    { event: nameOf(29), count: 1, last: true },
    { event: nameOf(2), after: nameOf(1), same: 'data.path' },
    { constant: 'session_id' },
  ],
};

const union = {
  ...envelope,
  oneOf: kinds.map(({ type, event }, kind) => {
    const data = dataSchema(kind);
    return {
      properties: { type: { const: type }, data: { ...data, properties: { event: { const: event }, ...data.properties } } },
    };
  }),
};

function eventAt(index: number, kind: number, text: string): object {
  return {
    v: 1,
    '@timestamp': new Date(1_700_000_000_000 + index * 7).toISOString(),
    type: kinds[kind]!.type,
    session_id: '3f2b8c1e-7d4a-4e6b-9a1c-5e8f0d2b7a64',
    message: text || `Finished step ${index} of the job`,
    data: {
      event: kinds[kind]!.event,
      path: `src/components/part-${Math.floor((index - 1) / 28) % 1000}.tsx`,
      [`count_${kind}`]: index,
      status: index % 3 ? 'open' : 'done',
      tags: ['build', 'web'],
    },
  };
}
