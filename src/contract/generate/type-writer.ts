import { visible } from '../../messages/visible.js';
import { itemSchemas, rangeOf, tupleLength } from '../model/limits.js';
import { keyOf, type SchemaNode, settle } from '../model/node.js';
import type { Variant } from '../model/variant.js';
import {
  annotation,
  definitionBehind,
  definitionOf,
  descriptionOf,
  formsOf,
  membersOf,
  otherFields,
} from './outline.js';

/** Spells schemas as TypeScript, and keeps the names of the types that they refer to. It uses no global type. */
export class TypeWriter {
  readonly #taken = new Set<string>();
  readonly #named = new Map<string, { name: string; schemas: SchemaNode[] }>();
  readonly #open: string[] = [];
  #isOpen = false;

  /** An identifier made from `text` that no other type has. */
  reserve(text: string, suffix = ''): string {
    const words = text.match(/[A-Za-z\d]+/g) ?? [];
    const stem = words.map((word) => word[0]!.toUpperCase() + word.slice(1)).join('');
    const base = /^[A-Z]/.test(stem) ? stem : `_${stem}`;
    let name = base + suffix;
    for (let count = 2; this.#taken.has(name); count++) name = `${base}${count}${suffix}`;
    this.#taken.add(name);
    return name;
  }

  /** With `isOpen`, objects take fields that they do not declare. */
  spell(schemas: SchemaNode[], { isOpen = false } = {}): string {
    this.#isOpen = isOpen;
    return this.#forms(schemas, '').join(' | ') || 'never';
  }

  /** Declares each type that has been referred to by name, and those that these refer to in turn. */
  definitions(): string[] {
    const declarations: string[] = [];
    for (const { name, schemas } of this.#named.values()) {
      declarations.push(`${comment([descriptionOf(schemas)])}export type ${name} = ${this.spell(schemas)};`);
    }
    return declarations;
  }

  /** The members of the value's union. */
  #value(schemas: SchemaNode[], indent: string): string[] {
    const definition = definitionOf(schemas);
    if (definition) return [this.#nameOf([definition])];
    const isEndless = this.#open.includes(keyOf(settle(schemas)));
    // Naming what is deep keeps definitions that share definitions from being repeated without bound.
    const isDeep = this.#open.length > 8 && schemas.some((one) => one.fingerprint.includes('"$ref"'));
    return isEndless || isDeep ? [this.#nameOf(schemas)] : this.#forms(schemas, indent);
  }

  #nameOf(schemas: SchemaNode[]): string {
    const key = keyOf(settle(schemas));
    if (!this.#named.has(key)) {
      const hint = schemas.findLast(({ path }) => path.length > 0)?.path.at(-1) ?? 'value';
      this.#named.set(key, { name: this.reserve(String(hint)), schemas });
    }
    return this.#named.get(key)!.name;
  }

  #forms(schemas: SchemaNode[], indent: string): string[] {
    const forms = formsOf(schemas);
    if (forms === 'any') return ['unknown'];
    this.#open.push(keyOf(settle(schemas)));
    const members = forms.flatMap((variant) => {
      if (variant.type === 'boolean' && variant.values?.length === 2) return 'boolean';
      if (variant.values) return variant.values.map(literal);
      if (variant.type === 'array') return this.#array(variant, indent);
      if (variant.type !== 'object') return variant.type;
      const definition = definitionBehind(variant);
      const isNamed = definition && !settle(schemas).includes(definition);
      return isNamed ? this.#nameOf([definition]) : this.#object(variant, indent);
    });
    this.#open.pop();
    return [...new Set(members)];
  }

  #object(variant: Variant, indent: string): string {
    const inner = `${indent}  `;
    const union = (choices: SchemaNode[][]): string =>
      [...new Set(choices.flatMap((schemas) => this.#value(schemas, inner)))].join(' | ');
    const members = membersOf(variant);
    const lines = members.map(({ name, presence, choices }) => {
      const schemas = choices.flat();
      const isDeprecated = annotation(schemas, 'deprecated') === true;
      const notes = comment([descriptionOf(schemas)], { indent: inner, isDeprecated });
      const key = /^[A-Za-z_$][\w$]*$/.test(name) ? name : literal(name);
      const type = union(choices) || (presence === 'required' ? 'never' : 'undefined');
      return `${notes}${inner}${key}${presence === 'required' ? '' : '?'}: ${type};\n`;
    });
    // Without an index signature, a misspelled field fails to compile.
    const others = otherFields(variant);
    const rest = union(others.map(({ schemas }) => schemas));
    const isClosed = others.length > 0 && others.at(-1)!.pattern === undefined;
    if (members.length === 0)
      lines.push(`${inner}[key: string]: ${isClosed ? rest || 'never' : 'unknown'};\n`);
    else if (rest || (this.#isOpen && !isClosed)) lines.push(`${inner}[key: string]: unknown;\n`);
    return `{\n${lines.join('')}${indent}}`;
  }

  #array(variant: Variant, indent: string): string {
    const item = (index: number): string => {
      const members = this.#value(itemSchemas(variant, index), indent);
      return members.length > 1 ? `(${members.join(' | ')})` : (members[0] ?? 'never');
    };
    const length = tupleLength(variant);
    if (length === 0) return `${item(0)}[]`;
    const { min, max } = rangeOf(variant);
    const items = Array.from({ length: Math.min(length, max) }, (_, at) => item(at) + (at < min ? '' : '?'));
    return `[${[...items, ...(max > length ? [`...${item(length)}[]`] : [])].join(', ')}]`;
  }
}

/** U+2028 and U+2029 end a line in TypeScript, though not in JSON. */
export function literal(value: unknown): string {
  return visible(JSON.stringify(value));
}

/** A doc comment with its newline, or nothing. No text can end it, or become a tag or a directive. */
export function comment(notes: string[], { indent = '', isDeprecated = false } = {}): string {
  const escape = (note: string): string =>
    visible(note.trim().replaceAll('\r\n', '\n'))
      .replaceAll('*/', '*\\/')
      .replaceAll(/(?<![\w\\])@/g, '\\@');
  const lines = notes.filter(Boolean).flatMap((note) => escape(note).split('\n'));
  if (isDeprecated) lines.push('@deprecated');
  if (lines.length < 2) return lines.map((line) => `${indent}/** ${line} */\n`).join('');
  return `${indent}/**\n${lines.map((line) => `${`${indent} * ${line}`.trimEnd()}\n`).join('')}${indent} */\n`;
}
