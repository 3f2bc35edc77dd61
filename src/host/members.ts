/** The private members that some code reads, as dotted paths grouped by type: `{ function: ['log.clear'] }`. */
export type Members = Partial<
  Record<'function' | 'object' | 'string' | 'number' | 'boolean', readonly string[]>
>;

/** The first member that the value lacks, such as `function "log.clear"`. */
export function findMissingMember(value: unknown, members: Members): string | undefined {
  for (const [type, paths] of Object.entries(members)) {
    for (const path of paths) {
      const member = path.split('.').reduce((owner, key) => Reflect.get(Object(owner), key), value);
      if (typeof member !== type) return `${type} "${path}"`;
    }
  }
  return undefined;
}

/**
 * A private member that was renamed would read as `undefined`, and give a wrong result with no error.
 * This throws instead. `owner` names the value, as in "xterm's core".
 */
export function requireMembers(owner: string, value: unknown, members: Members): void {
  const missing = findMissingMember(value, members);
  if (missing) throw new Error(`inkproof cannot work with this version: ${owner} has no ${missing}.`);
}
