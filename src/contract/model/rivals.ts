import { type SchemaNode, settle } from './node.js';

/** What `rivalsOf` needs of a variant. */
interface Form {
  type: string;
  parts: readonly SchemaNode[];
}

/**
 * For the members of a `oneOf`: which of them a value of some form might match. A glance at types and tags
 * rules most out, where working each pair through takes seconds in a union of hundreds.
 */
export function rivalsOf(
  members: readonly SchemaNode[],
  formsOf: (member: SchemaNode) => readonly Form[],
): (form: Form) => SchemaNode[] {
  const outlines = members.map((member) => formsOf(member).map(outlineOf));
  return (form) => {
    const own = outlineOf(form);
    return members.filter((_, at) => outlines[at]!.some((other) => mayOverlap(own, other)));
  };
}

interface Outline {
  type: string;
  /** Required fields whose values a `const` or an `enum` lists. */
  tags: [name: string, values: unknown[]][];
}

function outlineOf({ type, parts }: Form): Outline {
  if (type !== 'object') return { type, tags: [] };
  const required = new Set(parts.flatMap(({ keywords }) => keywords.required ?? []));
  const fields = parts.flatMap((part) => part.entries('properties')).filter(([name]) => required.has(name));
  const tags = fields.flatMap(([name, field]): Outline['tags'] => {
    const { keywords } = settle([field])[0]!;
    const values = 'const' in keywords ? [keywords.const] : (keywords.enum as unknown[] | undefined);
    return values?.every((value) => typeof value !== 'object') ? [[name, values]] : [];
  });
  return { type, tags };
}

function mayOverlap(a: Outline, b: Outline): boolean {
  if (a.type !== b.type) return false;
  for (const [name, values] of a.tags) {
    for (const [otherName, others] of b.tags) {
      if (name === otherName && !values.some((value) => others.includes(value))) return false;
    }
  }
  return true;
}
