import { counted } from '../../messages/plural.js';
import { readMap } from '../map/comparison.js';
import { cellsOf, isTooLarge, readPanels, readRows } from '../picture/cells.js';
import type { StoredFrame } from '../stored/frames.js';
import { mapEntry } from './map.js';
import { picture, TOO_LARGE } from './picture.js';
import { countKinds, type Drawn, stepper, writePage } from './shell.js';

export function galleryPage(frames: readonly StoredFrame[]): string {
  const entries = frames.map(({ file, name, frame }) => ({ file, name, ...drawStored(frame) }));
  return writePage('gallery', { title: 'Gallery', summary: summarizeFrames(frames), entries });
}

/** Such as `3 frames and 1 map`. */
export function summarizeFrames(frames: readonly StoredFrame[]): string {
  return countKinds(frames.map(({ frame }) => (readMap(frame) ? 'map' : 'frame')));
}

/** A frame, a storyboard or an outline, with nothing to compare it to. */
export function drawStored(text: string): Drawn {
  if (isTooLarge(text)) return { body: TOO_LARGE };
  const map = mapEntry(text);
  if (map) return map;
  const steps = readPanels(text).map(({ title, frame }) => ({
    title,
    body: picture(readRows(frame).map(cellsOf)),
  }));
  return { tag: steps.length > 1 ? counted(steps.length, 'step') : undefined, body: stepper(steps) };
}
