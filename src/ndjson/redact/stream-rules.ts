import { canonicalJson } from '../../json/canonical.js';
import { append } from '../../json/lists.js';
import { type Path, valueAt } from '../../json/selector.js';
import type { JsonObject } from '../../json/value.js';
import { NUMBERED } from './numbering.js';
import type { Redactor } from './redactor.js';
import { redactUnordered } from './reorder.js';
import type { CompiledRules } from './rules.js';

/** Takes events one at a time, each with the number of its line. */
export interface EventSink {
  push(event: unknown, line: number): void;
  end: () => void;
}

/** Raw events in, redacted events out: ignored, then joined, then ordered. */
export function createEventPipeline(redactor: Redactor, emit: EventSink['push']): EventSink {
  if (redactor.rules.unordered.length > 0) return ignoringAndJoining(redactor, ordering(redactor, emit));
  return ignoringAndJoining(redactor, { push: (event, line) => emit(redactor.event(event), line), end() {} });
}

/** Applies `$ignore` and `$join`, and passes the events on raw. */
export function ignoringAndJoining(redactor: Redactor, next: EventSink): EventSink {
  const { ignore, join } = redactor.rules;
  const sink = join.length > 0 ? joining(redactor, next) : next;
  return { push: (event, line) => (ignore?.(event) ? undefined : sink.push(event, line)), end: sink.end };
}

export interface Located {
  event: unknown;
  line: number;
  /** The raw line, by which a diff compares the forms behind placeholders. It may hold a secret. */
  text?: string | undefined;
}

function ordering(redactor: Redactor, emit: EventSink['push']): EventSink {
  let group: CompiledRules['unordered'][number] | undefined;
  let lanes = new Map<unknown, Located[]>();

  function flush(): void {
    if (lanes.size === 0) return;
    const sources = new Map<unknown[], Located[]>();
    const redactLane = (lane: Located[]): unknown[] => {
      const events = lane.map(({ event }) => redactor.event(event));
      sources.set(events, lane);
      return events;
    };
    for (const events of redactUnordered([...lanes.values()], redactLane, redactor.numbering)) {
      events.forEach((event, index) => emit(event, sources.get(events)![index]!.line));
    }
    lanes = new Map();
  }

  return {
    push(event, line) {
      const own = redactor.rules.unordered.find(({ applies }) => applies(event));
      if (own !== group) flush();
      group = own;
      if (!group) return emit(redactor.event(event), line);
      const key = group.by.length > 0 ? canonicalJson(group.by.map((read) => read(event))) : lanes.size;
      append(lanes, key, { event, line });
    },
    end: flush,
  };
}

/** Joins raw text, so that a path or an ID that was split between two deltas is redacted whole. */
function joining(redactor: Redactor, next: EventSink): EventSink {
  type Join = CompiledRules['join'][number];
  let open: (Located & { rule: Join; key: string; text: string }) | undefined;

  function keyOf(event: unknown, { field, by }: Join): string {
    if (by) return canonicalJson(by.map((read) => read(event)));
    // Each delta may have a time and an ID of its own. An ID that was seen before has to agree.
    const { numbering } = redactor;
    return numbering.trial(() =>
      canonicalJson(redactor.event(withValue(event, field, ''))).replace(NUMBERED, (id) =>
        numbering.fresh!.has(id) ? '<ID>' : id,
      ),
    );
  }

  function flush(): void {
    if (open) next.push(withValue(open.event, open.rule.field, open.text), open.line);
    open = undefined;
  }

  return {
    push(event, line) {
      const rule = redactor.rules.join.find(({ applies }) => applies(event));
      const text = rule && valueAt(event, rule.field);
      if (!rule || typeof text !== 'string') {
        flush();
        return next.push(event, line);
      }
      if (open?.rule === rule && open.key === keyOf(event, rule)) open.text += text;
      else {
        flush();
        open = { event, line, rule, key: keyOf(event, rule), text };
      }
    },
    end() {
      flush();
      next.end();
    },
  };
}

function withValue(node: unknown, [step, ...rest]: Path, value: unknown): unknown {
  if (step === undefined) return value;
  const child = withValue((node as JsonObject)[step], rest, value);
  return Array.isArray(node) ? node.with(Number(step), child) : { ...(node as JsonObject), [step]: child };
}
