import { counted } from '../../messages/plural.js';
import { type Markup, markup } from '../markup.js';
import { type AlignedPart, alignParts, type Part } from '../picture/parts.js';
import { frameChange } from './frame-change.js';
import { drawStored } from './gallery.js';
import { mapChange } from './map.js';
import type { Drawn } from './shell.js';
import { textChange } from './text-change.js';

/** Every part that changed, one under the other. The others are folded behind them. */
export function snapshotChange(parts: readonly Part[]): Drawn {
  if (parts.length === 1 && parts[0]!.title === '') return partChange(parts[0]!);
  const aligned = alignParts(parts);
  const changed = aligned.filter(({ expected, actual }) => expected !== actual);
  const others = aligned.filter(({ expected, actual }) => expected === actual);
  const rest = others.map((part) =>
    section(part, part.isFrame ? drawStored(part.actual!) : { body: markup`<pre>${part.actual}</pre>` }),
  );
  return {
    tag: `${changed.length} of ${counted(aligned.length, 'part')}`,
    body: [
      changed.map((part) => section(part, partChange(part))),
      rest.length > 0 &&
        markup`<details class="others"${changed.length === 0 && markup` open`}><summary>${counted(rest.length, 'part')} with the same content</summary>${rest}</details>`,
    ],
  };
}

function partChange({ expected, actual, isFrame }: Part): Drawn {
  if (!isFrame) return textChange(expected, actual);
  return mapChange(expected, actual) ?? frameChange(expected, actual);
}

function section({ title, movedFrom, isFrame }: AlignedPart, { tag, body }: Drawn): Markup {
  const name = movedFrom ? `${movedFrom} → ${title}` : title || (isFrame ? 'Frame' : 'Values');
  return markup`<section class="part"><div class="heading"><h3>${name}</h3> ${tag && markup`<span class="tag">${tag}</span>`}</div>${body}</section>`;
}
