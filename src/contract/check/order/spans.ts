import { cached } from '../../../json/cached.js';
import { spellSpan } from '../../model/guarantees.js';
import type { Listener, Occurrence } from '../occurrence.js';
import { compileChoice } from './choice.js';
import type { Watch, Watcher } from './watcher.js';

/**
 * Holds a rule to each span of its `between` as if the span were a stream, with fresh watchers from `start`.
 * A span runs from a `from` to the next `to`, both included, or else to the end of the stream.
 */
export function watchSpans(watch: Watch, start: (watch: Watch) => Watcher[]): Watcher {
  const between = watch.rule.between!;
  const [from, to] = [compileChoice(between.from), compileChoice(between.to)];
  const words = spellSpan(between);
  let span: { watchers: Watcher[]; listeners: Map<string, Listener[]> } | undefined;
  let boundary: Occurrence | undefined;
  let isAtStart = between.from === undefined;

  const open = ({ line }: Occurrence): void => {
    const note = ` The rule holds ${words}, and this span starts on line ${line}.`;
    const watchers = start({
      ...watch,
      scope: 'span',
      isBoundary: (occurrence) => occurrence === boundary,
      report: (finding) =>
        watch.report({
          ...finding,
          message: finding.message + note,
          expected: `${finding.expected} ${words}`,
        }),
    });
    span = { watchers, listeners: new Map() };
  };
  const feed = (occurrence: Occurrence): void => {
    const { watchers, listeners } = span!;
    const { name } = occurrence;
    // Names that hold IDs would otherwise fill the memory.
    if (listeners.size > 10_000) listeners.clear();
    const listening = cached(listeners, name, () => watchers.flatMap((one) => one.listenTo(name) ?? []));
    for (const listener of listening) listener(occurrence);
  };
  const close = (last: Occurrence): void => {
    for (const watcher of span?.watchers ?? []) watcher.end?.(last);
    span = undefined;
  };

  return {
    listenTo(name) {
      const [opens, closes] = [from(name), to(name)];
      return (occurrence) => {
        if (isAtStart) open(occurrence);
        isAtStart = false;
        if (span) {
          if (!closes?.(occurrence)) return feed(occurrence);
          feed((boundary = occurrence));
          close(occurrence);
        }
        // An event that is both a `to` and a `from` ends one span and starts the next.
        if (!opens?.(occurrence)) return;
        open(occurrence);
        feed((boundary = occurrence));
      };
    },
    end: close,
  };
}
