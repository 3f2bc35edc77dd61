import { listOf } from '../../../json/lists.js';
import type { Finding } from '../../../messages/finding.js';
import type { EventNames, OrderRule } from '../../document/document.js';
import type { Listener, Occurrence, Show } from '../occurrence.js';

/** Follows one guarantee through one stream. */
export interface Watcher {
  /** Asked once for each event name, so that an event costs nothing to the rules that ignore it. */
  listenTo(name: string): Listener | undefined;
  /** Not called for a stream without events. */
  end?(last: Occurrence): void;
}

export interface Watch {
  rule: OrderRule;
  /** Whether an event of the right name also meets the rule's `where`. */
  qualifies: (occurrence: Occurrence) => boolean;
  /** Such as ` with data.outcome "success"`, or nothing. */
  qualification: string;
  /** Whether an event is one that the contract doesn't list, and tolerates. */
  tolerates: (name: string) => boolean;
  show: Show;
  report: (finding: Omit<Finding, 'severity'>) => void;
}

export function spell(pattern: EventNames | undefined): string {
  return listOf(pattern).join(' or ');
}

export function at({ name, line }: Pick<Occurrence, 'name' | 'line'>): Pick<Finding, 'event' | 'line'> {
  return { event: name, line };
}
