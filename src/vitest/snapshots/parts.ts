import type { SnapshotCall } from '../../host/runners/vitest-snapshots.js';
import type { Part } from '../../report/picture/parts.js';
import {
  findCounterparts,
  locateStrings,
  type Span,
  textAround,
  unquote,
} from '../../report/stored/strings.js';
import type { Panel } from '../../screen/formats/storyboard.js';

/** A failed snapshot as the review shows it: each frame by itself, and then the values around the frames. */
export function partsOf(call: SnapshotCall): Part[] {
  const { value, printed, stored, place } = call;
  if (typeof value === 'string') {
    const [expected, actual] = [stored && unquote(stored), unquote(printed)];
    // If only one side has quotes, they are a part of the change.
    const isQuoted =
      place.kind !== 'file' && actual !== undefined && (stored === undefined || expected !== undefined);
    return [
      {
        title: '',
        isFrame: true,
        ...(isQuoted && stored !== '' ? { expected, actual } : { expected: stored, actual: printed }),
      },
    ];
  }

  const spans = locateStrings(value, printed);
  const counterparts = stored === undefined ? [] : findCounterparts(spans, printed, stored);
  const pairs = spans
    .map((span, at) => ({ span, old: counterparts[at] }))
    .map(({ span, old }) => ({
      span,
      old,
      actual: textOf(printed, span),
      expected: old && textOf(stored!, old),
    }))
    // A string of one line is easier to read among the values.
    .filter(({ actual, expected }) => actual.includes('\n') || expected?.includes('\n'));
  return [
    ...pairs.map(({ span, expected, actual }) => ({ title: span.title, expected, actual, isFrame: true })),
    {
      title: pairs.length > 0 ? 'values' : '',
      expected:
        stored &&
        textAround(
          stored,
          pairs.flatMap(({ old }) => old ?? []),
        ),
      actual: textAround(
        printed,
        pairs.map(({ span }) => span),
      ),
      isFrame: false,
    },
  ];
}

/**
 * The frames in what is stored, for the gallery. Nothing tells a frame of one row from any other string, so in a test
 * file that uses screens every string counts.
 */
export function storedFramesOf(call: SnapshotCall, usesScreens: boolean): Panel[] {
  const { value, printed, passed } = call;
  const stored = call.stored!;
  const whole = unquote(stored);
  // A custom serializer may print an object as a bare frame, where vitest's own ends in a bracket or stays on one line.
  const isBare = usesScreens && stored.includes('\n') && !/[\]}]\s*$/.test(stored);
  if (whole !== undefined || typeof value === 'string' || isBare)
    return [{ title: '', frame: whole ?? stored }];
  const own = locateStrings(value, printed);
  const spans = passed ? own : findCounterparts(own, printed, stored).filter((span) => span !== undefined);
  // A custom serializer may have changed a string, or the stored value may have one that the new value lacks.
  if (usesScreens && /(?<!"…)",$/m.test(textAround(stored, spans))) return [{ title: '', frame: stored }];
  return spans
    .map((span) => ({ title: span.title, frame: textOf(stored, span) }))
    .filter(({ frame }) => usesScreens || frame.includes('\n'));
}

function textOf(text: string, { start, end }: Span): string {
  return text.slice(start, end);
}
