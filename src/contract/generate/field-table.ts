import { formatPath, type Step } from '../../json/selector.js';
import { itemSchemas, rangeOf, statedRange, tupleLength, valuesOf } from '../model/limits.js';
import { keyOf, type SchemaNode, settle } from '../model/node.js';
import { isPossible } from '../model/possible.js';
import { differInTag, tagsOf } from '../model/tags.js';
import { TooComplex, type Variant } from '../model/variant.js';
import { anyField, anyItem, spellBound, typeName } from '../model/wording.js';
import { code, prose } from './markup.js';
import {
  annotation,
  definitionBehind,
  definitionOf,
  descriptionOf,
  formsOf,
  membersOf,
  otherFields,
} from './outline.js';

export const fieldHead = ['Field', 'Type', 'Required', 'Description'];

/** Gives the link to a definition that has a section of its own. */
export type Linker = (definition: SchemaNode | undefined) => string | undefined;

/** A row for each field at any depth, by its path. */
export function fieldRows(root: SchemaNode[], link: Linker): string[][] {
  const rows: string[][] = [];
  const open: string[] = [];

  function add(schemas: SchemaNode[], path: Step[], presence: string): void {
    const isDeprecated = annotation(schemas, 'deprecated') === true;
    const description = `${isDeprecated ? '**Deprecated.** ' : ''}${prose(descriptionOf(schemas))}`.trim();
    rows.push([code(formatPath(path)), spellType(schemas, link), presence, description]);
    descend(schemas, path);
  }

  function descend(schemas: SchemaNode[], path: Step[]): void {
    const key = keyOf(settle(schemas));
    const forms = formsOf(schemas);
    const isNested = open.length > 0;
    if (forms === 'any' || open.includes(key) || (isNested && link(definitionOf(schemas)))) return;
    if (rows.length > maxRows) throw new TooComplex(`it has over ${maxRows} fields`);
    open.push(key);
    const objects = forms.filter(({ type }) => type === 'object');
    for (const form of forms) {
      if (form.type === 'array') descendItems(form, path);
      if (form.type !== 'object' || (isNested && link(definitionBehind(form)))) continue;
      const when = objects.length > 1 ? `, ${whichForm(form, objects)}` : '';
      for (const { name, presence, choices } of membersOf(form)) {
        for (const choice of choices.filter(isPossible))
          add(choice, [...path, name], answers[presence] + when);
      }
      for (const { pattern, schemas: inner } of otherFields(form).filter((one) => isPossible(one.schemas))) {
        add(
          inner,
          [...path, anyField],
          `no${pattern === undefined ? '' : `, named as ${code(pattern)}`}${when}`,
        );
      }
    }
    open.pop();
  }

  function descendItems(form: Variant, path: Step[]): void {
    const length = tupleLength(form);
    for (let at = 0; at < length; at++)
      add(itemSchemas(form, at), [...path, at], at < rangeOf(form).min ? 'yes' : 'no');
    descend(itemSchemas(form, length), [...path, anyItem]);
  }

  descend(root, []);
  return rows;
}

/** Such as `integer (minimum 0) or null`. */
export function spellType(schemas: SchemaNode[], link: Linker, depth = 0): string {
  const linked = link(definitionOf(schemas));
  if (linked) return linked;
  const forms = formsOf(schemas);
  if (forms === 'any') return 'any';
  const texts = forms.flatMap((form) => {
    if (form.type === 'boolean' && form.values?.length === 2) return 'boolean';
    if (form.values) return form.values.map((value) => code(JSON.stringify(value)));
    const limits = limitsOf(form);
    const name =
      (settle(schemas).includes(form.parts[0]!) ? undefined : link(definitionBehind(form))) ?? typeName(form);
    const type = limits.length > 0 ? `${name} (${limits.join(', ')})` : name;
    if (form.type !== 'array' || tupleLength(form) > 0 || depth > 3) return type;
    const item = spellType(itemSchemas(form, 0), link, depth + 1);
    return `${type} of ${item.includes(' or ') ? `(${item})` : item}`;
  });
  return [...new Set(texts)].join(' or ') || 'never';
}

const maxRows = 10_000;
const answers = { required: 'yes', optional: 'no', conditional: 'in some cases' };

function limitsOf(form: Variant): string[] {
  const isClosed =
    form.type === 'object' && otherFields(form).some((one) => !one.pattern && !isPossible(one.schemas));
  return [
    ...valuesOf<string>(form, 'format').map(prose),
    ...(['min', 'max'] as const).flatMap((end) => spellBound(form.type, statedRange(form), end) ?? []),
    ...valuesOf<number>(form, 'multipleOf').flatMap((step) => (step === 1 ? [] : `multiple of ${step}`)),
    ...valuesOf<string>(form, 'pattern').map((pattern) => `matches ${code(pattern)}`),
    ...(valuesOf(form, 'uniqueItems').includes(true) ? ['no repeats'] : []),
    ...(isClosed ? ['no other fields'] : []),
  ];
}

function whichForm(form: Variant, all: Variant[]): string {
  for (const [name, values] of tagsOf(form)) {
    if (all.every((other) => other === form || differInTag(form, other, name)))
      return `where ${code(name)} is ${values.map((value) => code(JSON.stringify(value))).join(' or ')}`;
  }
  return `in form ${all.indexOf(form) + 1} of ${all.length}`;
}
