import { listOf } from '../../json/lists.js';
import type { EventPattern } from './document.js';

/** In a glob, `*` is any text, and a final `/*` may also be nothing: `error/*` matches `error`. */
export function matchesEvent(pattern: EventPattern | undefined, name: string): boolean {
  return listOf(pattern).some((glob) => {
    if (!glob.includes('*')) return glob === name;
    const literal = glob.replaceAll(/[\\^$.+?()[\]{}|]/g, '\\$&');
    const source = literal.replaceAll(/\*+/g, '.*').replace(/\/\.\*$/, '(/.*)?');
    return new RegExp(`^${source}$`, 's').test(name);
  });
}
