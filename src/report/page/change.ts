// What the changes of frames, plain text and streams have in common.
import { counted } from '../../messages/plural.js';
import { type Markup, markup } from '../markup.js';
import type { RowComparison, StepComparison } from '../picture/comparison.js';
import { foldRows, type RowGroup } from '../picture/folds.js';
import { spellOut } from '../picture/spell-out.js';
import type { Drawn } from './shell.js';

export const CAPTIONS = { expected: '− Expected', actual: '+ Actual' };

/** More rows than this would push a change out of the window, so only those near a change are shown at first. */
const TALL = 30;
const CONTEXT = 4;

export function groupRows(rows: readonly RowComparison[]): RowGroup[] {
  return rows.length > TALL ? foldRows(rows, CONTEXT) : [{ rows: [...rows], isFolded: false }];
}

/**
 * The button in an element of the class `fold`, which shows the `folded` element behind that. Its label is an
 * attribute, so that it is neither found by the filter nor copied with the text around it.
 */
export function foldButton(what: string): Markup {
  return markup`<button type="button" aria-label="Show ${what}"></button>`;
}

/** A tag, and the words for a change that is hard to see. A storyboard whose text changed is left without a tag. */
export function describeChange(steps: readonly StepComparison[]): Drawn {
  if (steps.every(({ expectedTitle }) => expectedTitle === undefined)) return { tag: 'new', body: false };
  if (steps.every(({ actualTitle }) => actualTitle === undefined)) return { tag: 'removed', body: false };
  const spelling = spellOut(steps, Infinity);
  const count = steps.length === 1 ? steps[0]!.rows.filter(({ changed }) => changed).length : 0;
  return {
    tag: spelling?.tag ?? (count > 0 ? counted(count, 'row') : undefined),
    body:
      spelling &&
      markup`<div class="spelling"><p>${spelling.headline}</p><pre>${spelling.lines.join('\n')}</pre></div>`,
  };
}
