import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { storyboards } from './fixtures/screens.mjs';

const folder = new URL('fixtures/v1/storyboard/', import.meta.url);

test.each(readdirSync(folder))('a storyboard has the bytes that 0.1.0 stored in %s', async (name) => {
  expect(await storyboards[name.replace('.txt', '')]()).toBe(readFileSync(new URL(name, folder), 'utf8'));
});
