import { canonicalJson } from '../../../json/canonical.js';
import { isNumeric } from '../../../json/value.js';
import { maskSecrets } from '../../../secrets/shapes.js';
import type { Scalar } from '../match/kinds.js';
import { Ruled, unwrap } from '../match/ruled.js';
import type { Leaf, Part } from './draft.js';
import { holeOf, type LeafContext } from './holes.js';
import { type Mark, marksOfRedaction, type Reading, withoutOverlaps } from './marks.js';
import { draftNumbers, draftVarying, partsOf } from './varying.js';

/** One run's value, as the matcher takes it, and what the defaults make of it. */
export interface Sample {
  seen: unknown;
  guess: unknown;
}

/** Drafts a value that is no object or array, or one whose shape differs between the runs. */
export function draftLeaf(samples: Sample[], context: LeafContext): Leaf {
  const values = samples.map(({ seen }) => seen);
  const raw = values.map(unwrap);
  const whole = (kind: string, isHidden = false): Leaf => ({
    values,
    parts: [{ kind, texts: raw.map(canonicalJson), isHidden }],
  });
  const ruledKind = values[0] instanceof Ruled ? values[0].says.kind : undefined;
  if (ruledKind === 'ANY') return whole('ANY', true);
  const isText = raw.every((value) => typeof value === 'string');
  if (!isText && !raw.every(isNumeric)) {
    const isSame = raw.every((value) => value === raw[0] && (value === null || typeof value === 'boolean'));
    if (isSame) return { values };
    return whole(raw.every((value) => typeof value === 'boolean') ? 'BOOLEAN' : 'ANY', true);
  }

  const scalars = raw as Scalar[];
  if (ruledKind)
    return {
      values,
      parts: [
        {
          ...holeOf(ruledKind, scalars, context, { isWhole: true, isRuled: true }),
          isHidden: true,
        },
      ],
    };
  const readings = samples.map((sample, run) => read(sample, context, run));
  const isSame = readings.every(({ text }) => text === readings[0]!.text);
  const isKept = values[0] instanceof Ruled && values[0].says.kept !== undefined;
  let parts: Part[];
  if (samples.length === 1 || isKept)
    parts = partsOf(readings[0]!, chosenByDefaults(readings[0]!), context, samples.length);
  else parts = isText || isSame ? draftVarying(readings, context) : draftNumbers(readings, context);
  // A number is a placeholder as a whole, or not at all.
  return isText || (parts.length === 1 && typeof parts[0] === 'object') ? { values, parts } : { values };
}

function read({ seen, guess }: Sample, context: LeafContext, run: number): Reading {
  const kinds = context.kinds[run]!;
  const value = unwrap(seen) as Scalar;
  const says = seen instanceof Ruled ? seen.says : {};
  // The defaults give a path forward slashes only where they also name its folder.
  const isAsPrinted = typeof value !== 'string' || guess === value;
  const text = isAsPrinted || says.kept ? value.toString() : kinds.folders.withForwardSlashes(value);
  const redacted = says.kept === 'here' ? maskSecrets(text) : typeof guess === 'string' ? guess : text;
  const guessed = marksOfRedaction(redacted, text, kinds).filter(
    ({ kind }) => !says.kept || kind === 'SECRET',
  );
  const spans = (says.spans ?? []).map((span): Mark => ({ ...span, isRuled: true }));
  // A regex of the user's sees the text after the defaults, so it never cuts into a time or a folder.
  const firm = guessed.filter(({ kind }) => kind !== 'ID' && kind !== 'PORT' && kind !== 'PID');
  const ruled =
    spans.length === 0 ? [] : withoutOverlaps([...firm, ...spans]).filter(({ isRuled }) => isRuled);
  return { value, text, guessed, ruled };
}

function chosenByDefaults({ guessed, ruled }: Reading): Mark[] {
  return withoutOverlaps([...ruled, ...guessed]);
}
