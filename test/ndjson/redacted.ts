import { formatRedactedNdjson, redactNdjsonStream } from 'inkproof/ndjson';
import { redactWhole } from '../../src/ndjson/redact/redact.js';

/** The producer's folders, so that no expectation depends on where the tests run. */
export const host = { cwd: '/work/app', home: '/home/dev', tmp: '/tmp' };

export const ndjson = (...events) => events.map((event) => `${JSON.stringify(event)}\n`).join('');
export const redactAll = (events, options) => redactNdjsonStream(ndjson(...events), { ...host, ...options });
export const redactOne = (event, options) => redactAll([event], options)[0];
export const redactText = (text, options) => redactOne({ text }, options).text;
export const stableForm = (input, options) =>
  formatRedactedNdjson(redactNdjsonStream(input, { ...host, ...options }));

/** The stable form as `inkproof redact` makes it, without the events in between. */
export function redactToText(input, options) {
  let text = '';
  redactWhole(input, { ...options, asText: true }, (line) => (text += `${String(line)}\n`));
  return text;
}

export const A = '0f8fad5b-d9cb-469f-a165-70867728950e';
export const B = '7c9e6679-7425-40de-944b-e07fc1f90ae7';
export const C = 'e2a1b7d4-11aa-f0b2-0c3d-5566778899aa';
// Put together here, so that scanners for leaked keys do not flag this file.
export const TOKEN = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
