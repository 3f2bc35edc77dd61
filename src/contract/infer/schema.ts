import { isDeepStrictEqual } from 'node:util';
import { wordsOf } from '../../json/words.js';
import { roleOfKey } from '../../ndjson/redact/fields.js';
import { Tally } from './tally.js';
import { isLabel, type StabilityTest } from './words.js';

export interface Schema {
  type?: string | string[];
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema;
  items?: Schema;
  prefixItems?: Schema[];
  [keyword: string]: unknown;
}

export interface Schemas {
  envelope: Schema;
  /** Leaves out what the envelope or the event's name already says. */
  events: Map<string, Schema | undefined>;
}

/** `named` are the paths, as steps, whose values the contract states elsewhere. */
export function schemasOf(tallies: Map<string, Tally>, named: string[][], isStable: StabilityTest): Schemas {
  const whole = Tally.merge([...tallies.values()]);
  const isNamed = (path: string[]): boolean => named.some((steps) => steps.join('.') === path.join('.'));

  function describe(tally: Tally, path: string[]): Schema {
    const key = path.at(-1) ?? '';
    const types = typesOf(tally, key);
    // A field that was only ever null says nothing of what it holds when it is set.
    if (types.length === 0) return {};
    const values = isNamed(path) ? undefined : listedValues(tally, path, isStable);
    if (values) return values.length === 1 ? { const: values[0] } : { enum: values };
    if (tally.kinds.null > 0) types.push('null');
    const [format] = tally.kinds.string > 0 && !wordsOf(key).includes('host') ? tally.formats : [];
    const items = tally.items && describe(tally.items, path);
    return {
      type: types.length === 1 ? types[0]! : types,
      ...(format && { format }),
      ...(items && Object.keys(items).length > 0 && { items }),
      ...(tally.kinds.object > 0 &&
        !(freeFormKey.test(wordsOf(key)) && !leadsToName(path)) &&
        describeObject(tally, path)),
    };
  }

  function leadsToName(path: string[]): boolean {
    return named.some((steps) => path.every((step, at) => steps[at] === step));
  }

  function describeObject(tally: Tally, path: string[]): Schema {
    const fields = [...tally.fields];
    const namedCount = fields.reduce((sum, [, field]) => sum + field.count, 0);
    if (tally.others && !leadsToName(path) && (tally.others.count >= namedCount || fields.length >= 100)) {
      const values = describe(Tally.merge([tally.others, ...tally.fields.values()]), [...path, '*']);
      return Object.keys(values).length > 0 ? { additionalProperties: values } : {};
    }
    return objectOf(
      fields.filter(([, field]) => field.count === tally.kinds.object).map(([name]) => name),
      fields.map(([name, field]) => [name, describe(field, [...path, name])]),
    );
  }

  /** Drops the discriminator's fields, and any object that held nothing else. */
  function withoutNames({ required = [], properties = {}, ...rest }: Schema, path: string[]): Schema {
    const kept = Object.entries(properties).flatMap(([name, field]): [string, Schema][] => {
      const inner = [...path, name];
      if (isNamed(inner)) return [];
      return [[name, leadsToName(inner) ? withoutNames(field, inner) : field]];
    });
    return {
      ...rest,
      ...objectOf(
        required.filter((name) => !isNamed([...path, name])),
        kept,
      ),
    };
  }

  function describePositions({ positions, kinds }: Tally): Schema {
    if (positions.length < 2) return {};
    return {
      minItems: positions.filter(({ count }) => count === kinds.array).length,
      prefixItems: positions.map((item, at) => (isNamed([`${at}`]) ? {} : describe(item, [`${at}`]))),
    };
  }

  const described = new Map([...tallies].map(([name, tally]) => [name, describeObject(tally, [])]));
  const common = [...whole.fields].filter(([, field]) => field.count === whole.count);
  const shared = new Map(
    common.map(([name, field]): [string, Schema] => {
      const schema = describe(field, [name]);
      const isAlike = [...described.values()].every(({ properties }) =>
        isDeepStrictEqual(properties![name], schema),
      );
      return [
        name,
        isAlike || field.kinds.object + field.kinds.array === 0 ? schema : { type: schema.type! },
      ];
    }),
  );
  const addsToEnvelope = (name: string, own: Schema, full: Schema): boolean => {
    const general = shared.get(name);
    if (!general || isDeepStrictEqual(general, full)) return !general;
    const isNarrower = Array.isArray(general.type) && typeof own.type === 'string';
    return isNarrower || Boolean(own.properties ?? own.items ?? own.additionalProperties);
  };
  const events = [...described].map(([name, full]): [string, Schema | undefined] => {
    const { required = [], properties = {} } = withoutNames(full, []);
    const own = objectOf(
      required.filter((field) => !shared.has(field)),
      Object.entries(properties).filter(([field, schema]) =>
        addsToEnvelope(field, schema, full.properties![field]!),
      ),
    );
    Object.assign(own, describePositions(tallies.get(name)!));
    return [name, Object.keys(own).length > 0 ? own : undefined];
  });
  const types = typesOf(whole, '');
  return {
    envelope: { type: types.length === 1 ? types[0]! : types, ...objectOf([...shared.keys()], [...shared]) },
    events: new Map(events),
  };
}

/** What these hold is up to the caller, not to the program that writes the stream. */
const freeFormKey = /^(?:headers|env|input|parameters|arguments)$/;
const categoryKey =
  /\b(?:status|state|outcome|operation|op|action|phase|stage|mode|role|kind|type|result|level|severity)$/;
const countKey =
  /^(?:v|n|i|num .*)$|\b(?:count|index|idx|line|number|column|code|status|id|pid|port|bytes|size|length|tokens|attempts?|retries|version|seq|sequence|level|offset|step|turns|calls|files|matches|depth)$/;
const measureKey =
  /\b(?:cost|usd|price|amount|ratio|rate|percent|pct|progress|score|value|ms|s|secs?|seconds|avg|mean)\b/;

function objectOf(required: string[], properties: [string, Schema][]): Schema {
  return {
    ...(required.length > 0 && { required }),
    ...(properties.length > 0 && { properties: Object.fromEntries(properties) }),
  };
}

function typesOf(tally: Tally, key: string): string[] {
  const { object, array, string, integer, fraction, boolean } = tally.kinds;
  const numberType = isWhole(tally, key) ? 'integer' : 'number';
  const counts = { object, array, string, [numberType]: integer + fraction, boolean };
  return Object.keys(counts).filter((type) => counts[type]! > 0);
}

/** A duration of 0 in this run may be 0.01 in the next, so whole values alone do not make an integer. */
function isWhole({ kinds, values }: Tally, key: string): boolean {
  if (kinds.fraction > 0 || kinds.integer === 0) return false;
  const words = wordsOf(key);
  if (countKey.test(words)) return true;
  return !values && !measureKey.test(words) && roleOfKey(key, undefined, false) === undefined;
}

/** A format's version, or labels under a key that suggests a fixed set, each seen often enough to show the set. */
function listedValues(
  { values, count, kinds }: Tally,
  path: string[],
  isStable: StabilityTest,
): unknown[] | undefined {
  if (!values) return undefined;
  const words = wordsOf(path.at(-1) ?? '');
  const listed = [...values.keys()];
  if (path.length === 1 && /^(?:v|(?:schema|format|protocol) version)$/.test(words)) {
    return kinds.integer === count && listed.length === 1 && Number(listed[0]) < 1000 ? listed : undefined;
  }
  const isSettled =
    listed.length > 1 && count >= 4 * listed.length && [...values.values()].every((times) => times > 1);
  const isCategory = kinds.string === count && categoryKey.test(words) && isSettled;
  const isWord = (value: string): boolean => isLabel(value) && !/[./:]/.test(value) && isStable(value);
  return isCategory && (listed as string[]).every(isWord) ? listed : undefined;
}
