// A failed run keeps its changes in `.inkproof/review.json`, beside the page that shows them.
import { rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { writeFileSync } from 'atomically';
import { readOptionalFile } from '../../host/optional-file.js';
import { tolerate } from '../../host/tolerate.js';
import { append } from '../../json/lists.js';
import { InputError } from '../../messages/input-error.js';
import { portablePath } from '../../host/portable-path.js';
import { type Change, reviewPage } from '../page/review.js';
import { digest } from '../stored/digest.js';
import { findOutputs } from '../stored/outputs.js';
import { applyEdits, type Edit } from './edit.js';

export interface ReviewItem {
  change: Change;
  /** Its path starts at vitest's root. There is none if the change cannot be accepted. */
  edit: Edit | undefined;
  /** It has been accepted or rejected, and so has left the page. */
  isSettled?: true;
}

export interface Review {
  /** The command that accepts the ID which is put after it. */
  command: string;
  items: ReviewItem[];
}

/** A change that waits for a decision. */
export interface Pending extends ReviewItem {
  id: string | undefined;
  /** The ID of all the changes that were on one page with it. */
  pageId: string;
  /** The JSON file that keeps it. */
  source: string;
}

const VERSION = 1;

/** Writes the JSON file at `path` and its page, and gives the command that accepts all that the page shows. */
export function saveReview(path: string, review: Review): string {
  const page = path.replace(/json$/, 'html');
  const acceptAll = `${review.command} ${pageIdOf(review.items.map(idOf))}`;
  const open = listItems(review, path).filter(({ isSettled }) => !isSettled);
  writeFileSync(path, JSON.stringify({ version: VERSION, ...review }), { fsync: false });
  if (open.length === 0) rmSync(page, { force: true });
  else
    writeFileSync(
      page,
      reviewPage(
        open.map(({ change }) => change),
        acceptAll,
      ),
      { fsync: false },
    );
  return acceptAll;
}

/** The changes of the last run in or around a folder, with those that have been settled since. */
export function findPending(folder: string): Pending[] {
  return findOutputs(folder, 'review*.json').flatMap((path) => {
    const review = loadReview(path);
    return review ? listItems(review, path) : [];
  });
}

/** Tells whether a change has been accepted or rejected, as the JSON file at `path` now stands. */
export function readSettled(path: string): (item: ReviewItem) => boolean {
  const items = tolerate(() => loadReview(path))?.items ?? [];
  const ids = new Set(items.filter(({ isSettled }) => isSettled).map(idOf));
  return (item) => ids.has(idOf(item));
}

/** Stores these changes, and gives those that were left out because their file has changed since the run. */
export function storeChanges(changes: readonly Pending[]): Pending[] {
  const files = new Map<string, Pending[]>();
  for (const one of changes) append(files, targetOf(one), one);
  // Every file is read before any is written, so one that cannot be read stops the whole command.
  const results = Array.from(files, ([path, own]) => {
    const before = readOptionalFile(path);
    return {
      path,
      before,
      ...applyEdits(
        before,
        own.map(({ edit }) => edit!),
        path,
      ),
    };
  });
  for (const { path, before, content } of results) if (content !== before) writeFileSync(path, content!);
  const stale = new Set(results.flatMap((result) => result.stale));
  return changes.filter(({ edit }) => stale.has(edit!));
}

/** Takes changes off their page. The file is read again, since a run in watch mode may have replaced it. */
export function settle(changes: readonly Pending[]): void {
  const ids = new Set(changes.map(({ id }) => id));
  for (const source of new Set(changes.map((one) => one.source))) {
    const review = loadReview(source);
    if (!review) continue;
    for (const item of review.items) if (item.edit && ids.has(idOf(item))) item.isSettled = true;
    saveReview(source, review);
  }
}

/** The absolute path of the file that a change is stored in. */
export function targetOf({ source, edit }: Pending): string {
  return resolve(dirname(source), '..', edit!.path);
}

function loadReview(path: string): Review | undefined {
  const text = readOptionalFile(path);
  if (text === undefined) return undefined;
  const { version, ...review } = Object(tolerate(() => JSON.parse(text))) as Review & { version?: unknown };
  if (version === VERSION) return review;
  throw new InputError('These pending changes cannot be read. Run the tests again.', {
    file: portablePath(path),
  });
}

function listItems({ command, items }: Review, source: string): Pending[] {
  const ids = items.map(idOf);
  const pageId = pageIdOf(ids);
  return items.map((item, at) => {
    const id = ids[at];
    return { ...item, change: { ...item.change, accept: id && `${command} ${id}` }, id, pageId, source };
  });
}

/** The ID is made from the place and both texts, so it names this very change, in any run and on any machine. */
function idOf({ edit }: ReviewItem): string | undefined {
  return edit && digest(JSON.stringify(edit));
}

function pageIdOf(ids: readonly (string | undefined)[]): string {
  return `all-${digest(
    ids
      .filter((id) => id !== undefined)
      .sort()
      .join(),
  )}`;
}
