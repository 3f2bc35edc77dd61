import { FONTS } from '../../picture/drawing.js';

/** Selectors with their declarations, whose names are in camel case. */
export type Rules = Record<string, Record<string, string | number>>;

export function toCss(rules: Rules): string {
  const property = (name: string): string =>
    name.startsWith('--') ? name : name.replaceAll(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  return Object.entries(rules)
    .map(([selector, declarations]) => {
      const body = Object.entries(declarations).map(([name, value]) => `${property(name)}:${value}`);
      return `${selector}{${body.join(';')}}`;
    })
    .join('');
}

export const border = '1px solid var(--line)';
export const mono = `12.5px/1.55 ${FONTS}`;
export const quiet = { color: 'var(--quiet)' };
