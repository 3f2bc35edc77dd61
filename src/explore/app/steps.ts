/** One of a screen's own calls, with its argument. */
export type Step = ['press', string] | ['type', string] | ['paste', string] | ['advance', number];

/** A list of steps, held by its last one, so that lists with the same start share it. */
export interface Path {
  before: Path | undefined;
  step: Step;
  /** What the whole list takes of the budget: one for each key, paste and timer. */
  cost: number;
  /** The live area that the last step first led to, where that was looked at. */
  shown?: string | undefined;
}

export function linksOf(path: Path | undefined): Path[] {
  const links: Path[] = [];
  for (let link = path; link; link = link.before) links.push(link);
  return links.reverse();
}

/** A step with its own cost. */
export type Move = [step: Step, cost: number];

export function movesOf(path: Path | undefined): Move[] {
  return linksOf(path).map(({ step, cost, before }) => [step, cost - (before?.cost ?? 0)]);
}

export function extend(path: Path | undefined, moves: readonly Move[]): Path | undefined {
  return moves.reduce((before, [step, cost]) => ({ before, step, cost: (before?.cost ?? 0) + cost }), path);
}

export function stepsOf(path: Path | undefined): Step[] {
  return linksOf(path).map(({ step }) => step);
}

/** The steps as lines of a test. */
export function writeSteps(steps: readonly Step[]): string[] {
  const calls: [name: string, args: string[]][] = [];
  for (const [name, argument] of steps) {
    const last = calls.at(-1);
    if (name === 'press' && last?.[0] === 'press') last[1].push(writeValue(argument));
    else calls.push([name, [writeValue(argument)]]);
  }
  return calls.map(([name, args]) => `await screen.${name}(${args.join(', ')});`);
}

/** A JavaScript literal, or for a long run of one letter the expression that makes it. */
export function writeValue(value: string | number): string {
  if (typeof value === 'number') return String(value);
  if (/^(\w)\1{7,}$/.test(value)) return `'${value[0]}'.repeat(${value.length})`;
  return `'${JSON.stringify(value).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}
