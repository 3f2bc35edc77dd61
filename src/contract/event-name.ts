import { pathReader } from '../json/selector.js';
import { type EventPattern, listOf } from './document.js';

/** Gives an event's name: its values at the discriminator's paths, joined by "/", or "" if it has none. */
export function createEventNamer(discriminator: readonly string[]): (event: unknown) => string {
  const readers = discriminator.map(pathReader);
  return (event) =>
    readers
      .map((read) => read(event))
      .filter(isNamePart)
      .join('/');
}

/** Whether a discriminator's value counts as present. */
export function isNamePart(value: unknown): value is string | number | boolean {
  return typeof value === 'string' ? value !== '' : typeof value === 'number' || typeof value === 'boolean';
}

/** In a glob, `*` is any text, and a final `/*` may also be nothing: `error/*` matches `error`. */
export function matchesEvent(pattern: EventPattern | undefined, name: string): boolean {
  return listOf(pattern).some((glob) => {
    if (!glob.includes('*')) return glob === name;
    const literal = glob.replaceAll(/[\\^$.+?()[\]{}|]/g, '\\$&');
    const source = literal.replaceAll(/\*+/g, '.*').replace(/\/\.\*$/, '(/.*)?');
    return new RegExp(`^${source}$`, 's').test(name);
  });
}
