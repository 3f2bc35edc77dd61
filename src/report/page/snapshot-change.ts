import { counted } from '../../messages/plural.js';
import { markup } from '../markup.js';
import type { Part } from '../picture/parts.js';
import { frameChange } from './frame-change.js';
import { mapChange } from './map.js';
import type { Drawn } from './shell.js';

/** Every part that changed, one under the other. */
export function snapshotChange(parts: readonly Part[]): Drawn {
  if (parts.length === 1 && parts[0]!.title === '') return partChange(parts[0]!);
  const changed = parts.filter(({ expected, actual }) => expected !== actual);
  return {
    tag: `${changed.length} of ${counted(parts.length, 'part')}`,
    body: changed.map(
      (part) => markup`<section class="part"><h3>${part.title}</h3>${partChange(part).body}</section>`,
    ),
  };
}

function partChange({ expected, actual = '', isFrame }: Part): Drawn {
  return (isFrame && mapChange(expected, actual)) || frameChange(expected, actual);
}
