import type { Step } from '../../json/selector.js';
import { boundKeywords } from '../document/schema-shape.js';
import { isInteger, type Range } from './limits.js';
import { isUntyped, type JsonType, type Variant } from './variant.js';

export const anyItem: Step = { wildcard: '[*]' };
export const anyField: Step = { wildcard: '*' };

export function typeName(variant: Variant): string {
  const isWhole = variant.values?.every(Number.isInteger) ?? isInteger(variant);
  return isWhole ? 'integer' : variant.type;
}

/** Such as `string or null`. */
export function spellTypes(variants: readonly Variant[]): string {
  if (variants.length === 0) return 'ruled out';
  return isUntyped(variants) ? 'anything' : [...new Set(variants.map(typeName))].join(' or ');
}

/** Such as `"a", "b" and 7 more`. */
export function spellValues(values: readonly unknown[]): string {
  const most = 6;
  const shown = values.slice(0, most).map((value) => JSON.stringify(value));
  return shown.join(', ') + (values.length > most ? ` and ${values.length - most} more` : '');
}

/** One end of a range as the schema would state it, such as `maxLength 80`. Nothing, if that end is open. */
export function spellBound(type: JsonType, range: Range, end: 'min' | 'max'): string | undefined {
  if (!Number.isFinite(range[end]) || (type !== 'number' && end === 'min' && range.min === 0))
    return undefined;
  const keyword = boundKeywords[type]![end === 'min' ? 0 : 1];
  return `${range[`${end}Exclusive`] ? `exclusiveM${keyword.slice(1)}` : keyword} ${range[end]}`;
}
