import { endianness } from 'node:os';

/**
 * A test of whether a text holds any of some ASCII literals, each of three characters or more.
 *
 * A regular expression with this many alternatives costs as much as parsing the line. Any three characters in a
 * row hold a pair that starts at an even offset, so one table look-up for every two characters finds all candidates.
 */
export function createLiteralSearch(literals: readonly string[]): (text: string) => boolean {
  const groupOf = new Uint8Array(1 << 16);
  const groups: { literal: string; offset: number }[][] = [[]];
  for (const literal of literals) {
    const start = rarestTriple(literal);
    for (const offset of [start, start + 1]) {
      const pair = Buffer.from(literal, 'latin1')[`readUInt16${endianness()}`](offset);
      groupOf[pair] ||= groups.push([]) - 1;
      groups[groupOf[pair]]!.push({ literal, offset });
    }
  }

  const bytes = Buffer.alloc(1 << 14);
  const pairs = new Uint16Array(bytes.buffer);
  const words = new Int32Array(bytes.buffer);
  return (text) => {
    for (let start = 0; start < text.length; start += bytes.length) {
      // Latin-1 keeps offsets. A wider character, or what an earlier text left behind, fails at `startsWith`.
      const end = (bytes.write(start === 0 ? text : text.slice(start), 'latin1') + 3) >> 2;
      for (let word = 0; (word = nextCandidate(groupOf, words, word, end)) < end; word += 2) {
        for (let pair = 2 * word; pair < 2 * word + 4; pair++) {
          const group = groupOf[pairs[pair]!]!;
          if (group === 0) continue;
          for (const { literal, offset } of groups[group]!) {
            if (text.startsWith(literal, start + 2 * pair - offset)) return true;
          }
        }
      }
    }
    return false;
  };
}

/** Takes four pairs at a time, which is twice as fast as one. */
function nextCandidate(table: Uint8Array, words: Int32Array, start: number, end: number): number {
  for (let word = start; word < end; word += 2) {
    const a = words[word]!;
    const b = words[word + 1]!;
    if (table[a & 0xffff]! | table[a >>> 16]! | table[b & 0xffff]! | table[b >>> 16]!) return word;
  }
  return end;
}

/** Where the three characters start that raise the fewest false alarms, going by English. */
function rarestTriple(literal: string): number {
  const rarity = (at: number): number => 'etaoinsrhldcumfpgwybvkxjqz'.indexOf(literal[at]!) + 1 || 26;
  const scores = Array.from(
    { length: literal.length - 2 },
    (_, at) => rarity(at + 1) * Math.min(rarity(at), rarity(at + 2)),
  );
  return scores.indexOf(Math.max(...scores));
}
