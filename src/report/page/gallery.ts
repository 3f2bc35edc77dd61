import { counted } from '../../messages/plural.js';
import { cellsOf, isTooLarge, readPanels, readRows } from '../picture/cells.js';
import { widest } from '../picture/drawing.js';
import type { StoredFrame } from '../stored/frames.js';
import { mapEntry } from './map.js';
import { picture, TOO_LARGE } from './picture.js';
import { stepper, writePage } from './shell.js';

export function galleryPage(frames: readonly StoredFrame[]): string {
  const entries = frames.map(({ file, name, frame }) => {
    if (isTooLarge(frame)) return { file, name, body: TOO_LARGE };
    const map = mapEntry(frame);
    if (map) return { file, name, ...map };
    const steps = readPanels(frame).map(({ title, frame }) => {
      const grid = readRows(frame).map(cellsOf);
      return { title, body: picture(grid, widest(grid), grid.length) };
    });
    return {
      file,
      name,
      tag: steps.length > 1 ? counted(steps.length, 'step') : undefined,
      body: stepper(steps),
    };
  });
  return writePage('gallery', { title: 'Gallery', summary: counted(frames.length, 'frame'), entries });
}
