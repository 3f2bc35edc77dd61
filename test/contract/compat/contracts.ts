import { compareContracts } from 'inkproof/contract';

export function contract(overrides = {}) {
  return { inkproof: 1, name: 'app', version: '1.0.0', discriminator: ['type'], events: {}, ...overrides };
}

/** A contract whose one event has the field `x`. */
export function withField(x, $defs = {}) {
  return contract({ $defs, events: { e: { schema: { properties: { x } } } } });
}

/** Each change that is not cosmetic, as "rule path". */
export function changes(old, next) {
  return compareContracts(old, next)
    .changes.filter(({ kind }) => kind !== 'cosmetic')
    .map(({ rule, path }) => `${rule} ${path}`);
}
