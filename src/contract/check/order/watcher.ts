import { listOf } from '../../../json/lists.js';
import type { Finding } from '../../../messages/finding.js';
import type { EventNames, OrderRule } from '../../document/document.js';
import type { Listener, Occurrence, Show } from '../occurrence.js';
import type { Chooser } from './choice.js';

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
  /** The rule's `unless`. */
  waivers: Chooser;
  /** What the rule is held to. */
  scope: 'stream' | 'span';
  /** Whether an event is the one that starts or ends the span. */
  isBoundary?: (occurrence: Occurrence) => boolean;
  show: Show;
  report: (finding: Omit<Finding, 'severity'>) => void;
}

export function spell(pattern: EventNames | undefined): string {
  return listOf(pattern).join(' or ');
}

export function at({ name, line }: Pick<Occurrence, 'name' | 'line'>): Pick<Finding, 'event' | 'line'> {
  return { event: name || undefined, line };
}

export function called({ name }: Pick<Occurrence, 'name'>): string {
  return name || 'a line with no name';
}
