import { rejectUnknownOptions } from '../../messages/suggest.js';
import { type Chunk, isChunk } from '../../ndjson/lines.js';
import type { Contract } from '../document/document.js';
import { type InferOptions, Survey } from './survey.js';

/**
 * Infers a first contract from recorded streams. Give the raw NDJSON of one run, as text or bytes, or a list
 * of runs. The contract accepts them all, except that a secret in one stays a violation.
 */
export function inferContract(streams: Chunk | readonly Chunk[], options: InferOptions = {}): Contract {
  rejectUnknownOptions('inferContract', options, ['name', 'discriminator']);
  const all: readonly unknown[] = Array.isArray(streams) ? streams : [streams];
  if (all.length === 0 || !all.every(isChunk)) {
    throw new TypeError('inferContract: give the NDJSON of a run as a string or bytes, or a list of those.');
  }
  const survey = new Survey(options);
  all.forEach((stream, index) => {
    const reader = survey.read(all.length > 1 ? `stream ${index + 1}` : undefined);
    reader.write(stream);
    reader.end();
  });
  return survey.finish();
}
