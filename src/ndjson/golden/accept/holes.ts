import type { Kinds, Scalar } from '../match/kinds.js';
import { recordDurationForm, recordTimeForm } from '../match/timing.js';
import { isClockReading, isRecent } from './clock.js';
import type { Hole } from './draft.js';
import type { Facts } from './facts.js';
import type { Identities } from './identities.js';

/** What is known around a value that is being drafted. */
export interface LeafContext {
  /** The name that it stands under. */
  key: string;
  /** One for each run. */
  kinds: Kinds[];
  facts: Facts;
  identities: Identities;
}

/** A hole of this kind for each run's value, with the narrowest form that they all have. */
export function holeOf(
  kind: string,
  values: Scalar[],
  context: LeafContext,
  { isWhole, isRuled }: { isWhole: boolean; isRuled?: boolean | undefined },
): Hole {
  const texts = values.map(String);
  const type = !isWhole ? undefined : typeof values[0] === 'string' ? 'text' : 'number';
  switch (kind) {
    case 'TS': {
      // One sample may come from a recording, which stays as it is while the years go by.
      const isLive = values.length > 1 ? values.every(isRecent) : isClockReading(values[0]);
      return { kind, texts, form: recordTimeForm(values, isLive) };
    }
    case 'DURATION':
      return { kind, texts, form: recordDurationForm(values, context.key) };
    case 'ID':
    case 'UUID':
      if (!isRuled && context.identities.isShared(texts))
        return holeOf(type === 'number' ? 'NUMBER' : 'WORD', values, context, { isWhole });
      if (kind === 'UUID') return { kind, texts };
      return {
        kind,
        texts,
        form: type ?? (isRuled || texts.every((text) => /^[\w-]+$/.test(text)) ? undefined : 'word'),
      };
    case 'WORD':
      return { kind: 'STRING', texts, form: 'word' };
    case 'NUMBER':
      return { kind, texts, form: type === 'text' ? type : undefined };
    case 'PID':
    case 'PORT':
      return { kind, texts, form: type };
    case 'SECRET':
      return {
        kind,
        texts,
        isHidden: true,
        form:
          !isWhole && !isRuled && texts.some((text) => /^(?!-----BEGIN )\S*\s/.test(text))
            ? 'phrase'
            : undefined,
      };
    case 'HOST':
    case 'STRING':
    case 'ANY':
      return { kind, texts };
    default:
      // Only a folder with a space or the like in its name has a spelling to lose.
      return {
        kind,
        texts,
        isHidden: true,
        form:
          kind !== 'TMP_' && texts.every((text) => /^[^%]*[^\w%./\\:-][^%]*$/.test(text))
            ? 'plain'
            : undefined,
      };
  }
}
