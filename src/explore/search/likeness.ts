import { plain, type View } from '../app/views.js';

/** A view with a star for each choice that a list has offered. */
export interface Form {
  view: View;
  fixed: string[];
  /** The shape, and the items that are no choices. */
  rest: string;
}

/** `lists` are the views in which an arrow moves through the items. */
export function createMask(lists: readonly View[]): (view: View) => Form {
  const longestFirst = [...new Set(lists.flatMap(({ items }) => plain(items)))].sort(
    (a, b) => b.length - a.length,
  );
  // The words hold only letters, so none needs escaping.
  const pattern = new RegExp(`(?<![^ ])(?:${longestFirst.join('|') || '\\*'})(?![^ ])`, 'g');
  const mask = (line: string): string => line.replaceAll(pattern, '*').replaceAll(/\*( \*)+/g, '*');
  return (view) => ({
    view,
    fixed: view.fixed.map(mask),
    rest: [view.shape, ...new Set(plain(view.items.map(mask)))].join('\n'),
  });
}

/** Whether two views differ only in what the user has typed or chosen. */
export function areAlike({ fixed: one, rest }: Form, { fixed: other, rest: othersRest }: Form): boolean {
  if (rest !== othersRest) return false;
  if (plain(one).join() === plain(other).join()) return true;
  const isShared = one.some((line, index) => line === other[index] && plain([line]).length > 0);
  return (
    isShared &&
    one.length === other.length &&
    one.every((line, index) => covers(line, other[index]!) || covers(other[index]!, line))
  );
}

/** Whether a line is the template with up to three words in the place of each star. Many stars would take long to match. */
function covers(template: string, line: string): boolean {
  if (template === line || template.split('*').length > 7) return template === line;
  const words = template.split(' ').map((word) => (word === '*' ? '(?: \\S+){0,3}' : word && ` ${word}`));
  return new RegExp(`^${words.join('')}$`).test(line && ` ${line}`);
}
