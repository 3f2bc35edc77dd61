import { pathReader } from '../json/selector.js';

/** The fields that streams commonly name their events by. */
export const USUAL_DISCRIMINATOR = [
  'type',
  'subtype',
  'event',
  'event.type',
  'data.event',
  'kind',
  'action',
  'Action',
  'reason',
];

/** Gives an event's name: its values at the discriminator's paths, joined by "/", or "" if it has none. */
export function createEventNamer(discriminator: readonly string[]): (event: unknown) => string {
  const readers = discriminator.map(pathReader);
  return (event) => {
    let name = '';
    for (const read of readers) {
      const part = read(event);
      if (isNamePart(part)) name = name ? `${name}/${part}` : `${part}`;
    }
    return name;
  };
}

/** Whether a discriminator's value counts as present. */
export function isNamePart(value: unknown): value is string | number | boolean {
  return typeof value === 'string' ? value !== '' : typeof value === 'number' || typeof value === 'boolean';
}
