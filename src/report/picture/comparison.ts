import type { Panel } from '../../screen/formats/storyboard.js';
import type { StyledRow } from '../../screen/formats/styled.js';
import { cellsOf, plainRows, readPanels, readRows } from './cells.js';
import { markDifferences, type Marks } from './marks.js';
import { type Paired, pairRows, pairSteps } from './pairing.js';

/** One step of a storyboard, or the whole of a single frame. */
export interface StepComparison {
  /** Each side's title. A side that lacks the step has none. */
  expectedTitle: string | undefined;
  actualTitle: string | undefined;
  changed: boolean;
  rows: RowComparison[];
}

export interface RowComparison {
  expected: Row | undefined;
  actual: Row | undefined;
  /** Each side's columns that differ. A row that only one side has has no marks, since all of it is the change. */
  marks: Marks;
  changed: boolean;
}

export interface Row extends StyledRow {
  /** From 1. */
  number: number;
}

/** Pairs steps and then rows, so that an insertion marks only itself. If a side is missing, all is added or removed. */
export function compareFrames(expected: string | undefined, actual: string | undefined): StepComparison[] {
  const panelsOf = (text: string | undefined): Panel[] => (text === undefined ? [] : readPanels(text));
  return pairSteps(panelsOf(expected), panelsOf(actual)).map((pair) => compareStep(pair, readRows));
}

/** The same for plain text, which is one step whatever it looks like. */
export function compareTexts(expected: string | undefined, actual: string | undefined): StepComparison[] {
  const panelOf = (frame: string | undefined): Panel | undefined =>
    frame === undefined ? undefined : { title: '', frame };
  return [compareStep([panelOf(expected), panelOf(actual)], plainRows)];
}

function compareStep([before, after]: Paired<Panel>, read: (frame: string) => StyledRow[]): StepComparison {
  const rowsOf = (panel: Panel | undefined): Row[] =>
    panel ? read(panel.frame).map((row, at) => ({ ...row, number: at + 1 })) : [];
  return {
    expectedTitle: before?.title,
    actualTitle: after?.title,
    changed: before?.frame !== after?.frame || before?.title !== after?.title,
    rows: pairRows(rowsOf(before), rowsOf(after)).map(compareRows),
  };
}

function compareRows([expected, actual]: Paired<Row>): RowComparison {
  const unmarked = { expected, actual, marks: { expected: [], actual: [] } };
  if (!expected || !actual) return { ...unmarked, changed: true };
  if (expected.text === actual.text && JSON.stringify(expected.runs) === JSON.stringify(actual.runs))
    return { ...unmarked, changed: false };
  const marks = markDifferences(cellsOf(expected), cellsOf(actual));
  return { expected, actual, marks, changed: marks.actual.length > 0 };
}
