import { cached } from '../../json/cached.js';
import { inspect } from '../inspection.js';
import type { Picture } from '../screen.js';
import { keepShown } from './frame-rows.js';
import type { Layout, Sheet } from './layout.js';
import { findLostText, type LostText } from './lost-text.js';

/** One way in which a screen does not fit its terminal. */
export type LayoutFault =
  /** These rows of the frame, counted from 0, run past the right edge. */
  | { kind: 'too-wide'; rows: number[] }
  /** This many rows of the live area are above the top edge. */
  | { kind: 'too-tall'; above: number }
  | { kind: 'wipes-scrollback' }
  | LostText;

/** All that does not fit, apart from what `allow` waives. It runs none of the app's components, and words nothing. */
export function findLayoutFaults(picture: Picture): LayoutFault[] {
  const { wrapped, above } = picture.overflow;
  const inspection = inspect(picture);
  const area = inspection.readArea();
  const faults: LayoutFault[] = [];
  if (wrapped.length > 0) faults.push({ kind: 'too-wide', rows: wrapped });
  if (above > 0) faults.push({ kind: 'too-tall', above });
  if (area.wipesScrollback) faults.push({ kind: 'wipes-scrollback' });
  const lostText = area.layout ? findAllLostText(area.layout, inspection.allow.includes('clipping')) : [];
  return faults.concat(keepShown(picture, lostText));
}

/** `<Static>` rows never change, so each batch is studied once. */
const lostInPrinted = new WeakMap<Sheet, LostText[]>();

function findAllLostText({ live, printed }: Layout, mayClip: boolean): LostText[] {
  const earlier = printed.flatMap((sheet) =>
    cached(lostInPrinted, sheet, () => findLostText(sheet, { isStatic: true, mayClip })),
  );
  return live ? earlier.concat(findLostText(live, { isStatic: false, mayClip })) : earlier;
}
