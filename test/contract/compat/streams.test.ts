import fc from 'fast-check';
import { checkStream, compareContracts } from 'inkproof/contract';
import { expect, test } from 'vitest';
import { contractOf, ndjson } from '../streams.js';

const runs = Number(process.env.INKPROOF_CROSS_CHECK_RUNS ?? 50);
const seed = Number(process.env.INKPROOF_CROSS_CHECK_SEED ?? 5);

const lines = [
  { type: 'a' },
  { type: 'a', ok: true },
  { type: 'a', subtype: 'x' },
  { type: 'b' },
  { type: 'r', subtype: 'x', ok: true },
  { type: 'r', subtype: 'x' },
  { type: 'r', subtype: 'y' },
];
const longer = (shorter) => shorter.flatMap((stream) => lines.map((line) => [...stream, line]));
const streams = [1, 2, 3].flatMap((length) => Array.from({ length }).reduce(longer, [[]]));

const name = fc.constantFrom('a', 'b', 'r/x', 'r/*', 'r/*', 'a/*', ['a', 'b']);
const choice = fc.oneof(name, fc.record({ event: name, where: fc.constant({ ok: true }) }));
const entry = (key, value) => value.map((one) => ({ [key]: one }));
const promise = fc.oneof(
  ...['count', 'min', 'max'].map((key) => entry(key, fc.nat(2))),
  ...['after', 'followedBy'].map((key) => entry(key, name)),
  ...['first', 'last'].map((key) =>
    fc.record({ [key]: fc.constant(true), min: fc.nat(1), ignoring: name }, { requiredKeys: [key] }),
  ),
  fc.constant({ constant: 'type' }),
);
const modifier = fc.oneof(
  entry('unless', choice),
  entry(
    'between',
    fc.oneof(fc.record({ from: choice, to: choice }), entry('from', choice), entry('to', choice)),
  ),
  fc.constant({ where: { ok: true } }),
);
const rule = fc
  .tuple(name, promise, fc.array(modifier, { maxLength: 2, size: 'small' }), fc.boolean())
  .map(([event, promised, modifiers, isPlain]) =>
    Object.assign({ event }, promised, ...(isPlain ? [] : modifiers)),
  );
const event = fc.constantFrom({}, {}, { schema: { required: ['ok'] } });
const bodies = fc.record({
  unknownEvents: fc.constantFrom('error', 'error', 'ignore'),
  events: fc.record({ a: fc.constant({}), b: fc.constant({}), 'r/x': event, 'r/*': event }),
  order: fc.array(rule, { minLength: 1, maxLength: 2 }),
});

// Two unrelated contracts nearly always differ in a breaking way. One small edit is what finds a wrong "safe".
const withFirstRule = (change) => (body) => ({
  ...body,
  order: [change(body.order[0]), ...body.order.slice(1)],
});
const edits = fc.oneof(
  fc.tuple(fc.constantFrom('r/y', 'r/y', 'a/x', 'r/x', 'r/*'), event).map(([key, added]) => (body) => ({
    ...body,
    events: { ...body.events, [key]: added },
  })),
  rule.map((added) => (body) => ({ ...body, order: [...body.order, added] })),
  fc.oneof(modifier, entry('event', name)).map((keys) => withFirstRule((first) => ({ ...first, ...keys }))),
  fc.constant((body) => ({ ...body, unknownEvents: 'ignore' })),
);

/** A consumer skips the events that it doesn't know, and looks at `subtype` only where it knows of one. */
function seenBy({ events, unknownEvents }, next, stream) {
  const nameOf = ({ type, subtype }) => (subtype ? `${type}/${subtype}` : type);
  return stream.flatMap((line) => {
    if (nameOf(line) in events) return [line];
    if (line.type === 'a' && nameOf(line) in next.events) return [{ ...line, subtype: undefined }];
    return unknownEvents === 'error' ? [] : [line];
  });
}

test('no change is called safe if the new contract allows a stream that breaks a consumer of the old', () => {
  let safe = 0;
  fc.assert(
    fc.property(bodies, edits, (body, edit) => {
      const [one, other] = [body, edit(body)].map((each) =>
        contractOf({ discriminator: ['type', 'subtype'], ...each }),
      );
      for (const [old, next] of [
        [one, other],
        [other, one],
      ]) {
        if (compareContracts(old, next).required === 'major') continue;
        safe++;
        const witness = streams.find((stream) => {
          if (!checkStream(next, ndjson(...stream)).ok) return false;
          const seen = seenBy(old, next, stream);
          return seen.length > 0 && !checkStream(old, ndjson(...seen)).ok;
        });
        expect(witness, JSON.stringify({ old, next })).toBeUndefined();
      }
    }),
    { seed, numRuns: runs, endOnFailure: true },
  );
  // Calling everything breaking would pass the property.
  expect(safe).toBeGreaterThan(runs / 2);
});
