import { append } from '../../json/lists.js';
import type { Panel } from '../../screen/formats/storyboard.js';
import { pairSteps } from './pairing.js';

/** A frame in a snapshot, or the printed values around its frames. */
export interface Part {
  /** The frame's path in an object or array, such as `wide` or `[2]`. It is empty if the snapshot is a string. */
  title: string;
  /** A side is `undefined` if it lacks the part. */
  expected: string | undefined;
  actual: string | undefined;
  /** A frame may be styled, a storyboard or an outline. Any other part is plain text. */
  isFrame: boolean;
}

export interface AlignedPart extends Part {
  /** The path at which the expected frame is stored, if that is another. */
  movedFrom?: string | undefined;
}

/** Pairs the frames of each array anew, by what they show, so that an inserted frame marks only itself. */
export function alignParts(parts: readonly Part[]): AlignedPart[] {
  const lists = new Map<string | Part, Part[]>();
  for (const part of parts) {
    const list = part.title.replaceAll(/\[\d+\]/g, '[]');
    append(lists, part.isFrame && list !== part.title ? list : part, part);
  }
  return [...lists.values()].flatMap((list): AlignedPart[] => {
    if (list.length === 1) return list;
    // A place in an array says nothing about a frame, so it is kept out of the pairing.
    const panelsOf = (side: 'expected' | 'actual'): (Panel & { path: string })[] =>
      list.flatMap(({ title: path, [side]: frame }) =>
        frame === undefined ? [] : { title: '', frame, path },
      );
    return pairSteps(panelsOf('expected'), panelsOf('actual')).map(([before, after]) => {
      const title = (after ?? before)!.path;
      const movedFrom = before?.path === title ? undefined : before?.path;
      return { title, expected: before?.frame, actual: after?.frame, isFrame: true, movedFrom };
    });
  });
}
