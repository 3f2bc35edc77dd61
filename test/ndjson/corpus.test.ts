import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { stableForm } from './redacted.js';

const corpus = process.env.INKPROOF_CORPUS;
const VOLATILE =
  /\d\d:\d\d:\d\d|[\da-f]{8}-[\da-f]{4}-|\b(?:toolu|msg|req|ses|prt)_[A-Za-z\d]{12}|\b1[5-9]\d{8}(?:\d{3})?\b|"\w*(?:_id|ID)":"[^<"]{12,}"/g;

describe.runIf(corpus)('public streams', () => {
  const files = corpus
    ? readdirSync(corpus, { recursive: true }).filter((file) => file.endsWith('.ndjson'))
    : [];

  test.each(files)('%s keeps every event, and no time or ID', (file) => {
    const raw = readFileSync(join(corpus, file), 'utf8');
    const form = stableForm(raw);
    expect(form.match(VOLATILE)).toBeNull();
    expect(form.match(/^\{/gm)).toHaveLength(raw.match(/^\{/gm).length);
    expect(stableForm(form)).toBe(form);
  });
});
