import { readFileSync } from 'node:fs';

/** A string takes the place of its `%SLOT%`. A list takes the slot's whole line, at that indentation. */
export function fillTemplate(name: string, slots: Record<string, string | string[]> = {}): string {
  const template = readFileSync(new URL(`../../../templates/${name}`, import.meta.url), 'utf8');
  return template.replace(
    /^( *)%([A-Z]+)%\r?\n|%([A-Z]+)%/gm,
    (_match, indent: string, line: string | undefined, word: string) =>
      line === undefined
        ? (slots[word] as string)
        : (slots[line] as string[]).map((text) => `${indent}${text}\n`).join(''),
  );
}
