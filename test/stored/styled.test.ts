import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pictures } from './fixtures/screens.mjs';

const folder = new URL('fixtures/v1/styled/', import.meta.url);

test.each(readdirSync(folder))('a styled frame has the bytes that 0.1.0 stored in %s', async (name) => {
  const picture = await pictures[name.replace('.txt', '')]();
  expect(picture.styled).toBe(readFileSync(new URL(name, folder), 'utf8'));
});
