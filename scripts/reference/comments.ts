import { type Documented, type Entry, withMentioned } from './api.js';

/** These types restate the Claude Agent SDK's messages field by field, and the SDK documents the fields. */
const SDK_TYPES = 'dist/scenario/agent/message-types.d.ts';

/** Lists each public name whose doc comment is missing or breaks the rules, with what to do about it. */
export function findCommentFaults(entries: Entry[]): string[] {
  const exported = entries.flatMap(({ exports }) => exports);
  const faults = withMentioned(exported).flatMap((declared) => {
    const members = declared.file === SDK_TYPES ? [] : declared.members;
    return [
      ...(exported.includes(declared) ? describeFault(declared.name, declared) : []),
      ...members.flatMap((member) => describeFault(`${member.owner}.${member.name}`, member)),
    ];
  });
  return [...new Set(faults)];
}

function describeFault(title: string, { comment, defaultValue }: Documented): string[] {
  if (comment === '') return [`${title} needs a doc comment.`];
  if (/\bdefault(?::| is\b|s to\b)|\bby\s+default\b|\(the default\)/i.test(comment))
    return [`${title} gives its default in prose. Use @default.`];
  if (!/^[A-Z`][^]*\.$/.test(comment.trim()))
    return [`${title} needs whole sentences, from a capital letter to a full stop.`];
  return defaultValue === '' ? [`${title} has a @default with no value.`] : [];
}
