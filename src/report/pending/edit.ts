import { portablePath } from '../../host/portable-path.js';
import { digest } from '../stored/digest.js';
import { readSnapFile, withEntries } from '../stored/snap-file.js';

/** What accepting a change writes, and what has to be there before. */
export type Edit = { path: string } & (FileEdit | EntryEdit | InlineEdit);

/** For a golden or a file snapshot. */
interface FileEdit {
  kind: 'file';
  /** The digest of the stored text, if there is one. */
  before: string | undefined;
  after: string;
}

/** For one snapshot in a `.snap` file. */
interface EntryEdit {
  kind: 'entry';
  key: string;
  /** The first line of the file, should it be new. */
  header: string;
  /** The digest of the stored text, if there is one. */
  before: string | undefined;
  after: string;
}

/** For an inline snapshot. Its call is found by counting, since other snapshots and edits move its line. */
interface InlineEdit {
  kind: 'inline';
  matcher: string;
  /** Which call of the matcher in the file it is, from 0, and how many there are. */
  index: number;
  count: number;
  /** The source from the matcher's name to the end of the snapshot. */
  before: string;
  after: string;
}

export interface Edited {
  content: string | undefined;
  /** The edits that were not made, because what they would replace is no longer what the test compared. */
  stale: Edit[];
}

/** Makes the edits of one file. One whose new text is there already counts as made. */
export function applyEdits(original: string | undefined, edits: readonly Edit[], path: string): Edited {
  let content = original;
  const stale: Edit[] = [];
  const entryEdits = edits.filter((edit) => edit.kind === 'entry');
  if (entryEdits.length > 0) {
    const snapFile = content ?? `${entryEdits[0]!.header}\n`;
    const entries = readSnapFile(snapFile, portablePath(path));
    const stored = new Map(entries.map(({ key, text }) => [key, text]));
    const texts = new Map<string, string>();
    for (const edit of entryEdits) {
      if (mayReplace(texts.get(edit.key) ?? stored.get(edit.key), edit)) texts.set(edit.key, edit.after);
      else stale.push(edit);
    }
    if (texts.size > 0) content = withEntries(snapFile, entries, texts);
  }
  for (const edit of edits) {
    if (edit.kind === 'entry') continue;
    const next =
      edit.kind === 'inline' ? replaceCall(content ?? '', edit) : mayReplace(content, edit) && edit.after;
    if (next === false) stale.push(edit);
    else content = next;
  }
  return { content, stale };
}

/** Where each call of a matcher starts in a source file. */
export function findCalls(source: string, matcher: string): number[] {
  const places: number[] = [];
  for (let at = -1; (at = source.indexOf(matcher, at + 1)) >= 0;) places.push(at);
  return places;
}

function mayReplace(stored: string | undefined, { before, after }: FileEdit | EntryEdit): boolean {
  return stored === undefined ? before === undefined : stored === after || digest(stored) === before;
}

function replaceCall(source: string, { matcher, index, count, before, after }: InlineEdit): string | false {
  const calls = findCalls(source, matcher);
  const at = calls[index]!;
  if (calls.length !== count) return false;
  if (source.startsWith(before, at)) return source.slice(0, at) + after + source.slice(at + before.length);
  return source.startsWith(after, at) && source;
}
