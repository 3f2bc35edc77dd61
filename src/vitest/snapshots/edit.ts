import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { SnapshotCall } from '../../host/runners/vitest-snapshots.js';
import { type Edit, findCalls } from '../../report/pending/edit.js';
import { digest } from '../../report/stored/digest.js';

/** What accepting a failed snapshot would write. */
export async function editOf({
  key,
  file: path,
  place,
  printed: after,
  stored,
}: SnapshotCall): Promise<Edit | undefined> {
  const before = stored === undefined ? undefined : digest(stored);
  if (place.kind === 'file') return { path, kind: 'file', before, after };
  if (place.kind === 'entry') return { path, kind: 'entry', key, header: place.header, before, after };

  // vitest knows where the snapshot is in the source. Having it write a mark there shows the place.
  const mark = randomUUID();
  const [marked, rewritten] = await Promise.all([mark, after].map(place.rewrite));
  if (marked === undefined || rewritten === undefined) return undefined;
  const source = readFileSync(path, 'utf8');
  const markAt = marked.indexOf(mark);
  const { matcher } = place;
  const calls = findCalls(source, matcher);
  const index = findCalls(marked.slice(0, markAt), matcher).length - 1;
  // The edit includes the character after the closing quote, usually `)`. Otherwise `before` for a call with no
  // argument would end at `(`, and would also match a call that has one.
  const tail = marked.length - (markAt + mark.length + 2);
  const callIn = (text: string): string => text.slice(calls[index], text.length - tail);
  return {
    path,
    kind: 'inline',
    matcher,
    index,
    count: calls.length,
    before: callIn(source),
    after: callIn(rewritten),
  };
}
