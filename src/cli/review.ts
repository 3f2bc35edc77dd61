import { on } from 'node:events';
import { emitKeypressEvents, type Key } from 'node:readline';
import type { Command } from 'commander';
import { counted } from '../messages/plural.js';
import { findPending, type Pending, settle, storeChanges } from '../report/pending/pending.js';
import { formatChange } from '../report/pending/text.js';
import { reportStale, rootOption } from './options/pending.js';

export function define(command: Command): void {
  command
    .description(
      'Shows each change that a failed run of vitest has kept, and asks whether to accept, reject or skip it. ' +
        'Without a terminal, it prints them all and stores nothing.',
    )
    .addOption(rootOption())
    .addHelpText('after', '\nExample:\n  inkproof review')
    .action(async ({ root }: { root: string }) => {
      const changes = findPending(root).filter(({ id, isSettled }) => id && !isSettled);
      if (changes.length === 0)
        console.log('No change is pending. A run of vitest keeps those that fail its snapshots and goldens.');
      else if (process.stdin.isTTY && process.stdout.isTTY) await stepThrough(changes);
      else list(changes);
    });
}

type Answer = 'accept' | 'reject' | 'skip' | 'quit';

const ANSWERS: Record<string, Answer> = { a: 'accept', r: 'reject', s: 'skip', q: 'quit', escape: 'quit' };
const CLEAR_SCREEN = '\x1b[H\x1b[2J';
/** The rows that the heading, a note and the question take. */
const OWN_ROWS = 10;

/** It draws on the normal screen, so a change that is taller than the terminal can be scrolled to. */
async function stepThrough(changes: readonly Pending[]): Promise<void> {
  const { stdin, stdout } = process;
  emitKeypressEvents(stdin);
  const keys = on(stdin.setRawMode(true), 'keypress');
  const [accepted, rejected, stale]: [Pending[], Pending[], Pending[]] = [[], [], []];
  try {
    for (const [at, one] of changes.entries()) {
      const text = formatChange(one.change, {
        hasColors: stdout.hasColors(),
        rows: Math.max(stdout.rows - OWN_ROWS, OWN_ROWS),
      });
      stdout.write(
        `${CLEAR_SCREEN}${text}\n\nChange ${at + 1} of ${changes.length}:  a accept  r reject  s skip  q quit\n`,
      );
      const answer = await readAnswer(keys);
      if (answer === 'quit') break;
      if (answer === 'reject') rejected.push(one);
      if (answer === 'accept') (storeChanges([one]).length === 0 ? accepted : stale).push(one);
    }
  } finally {
    stdin.setRawMode(false).pause();
    settle([...accepted, ...rejected]);
  }
  const left = changes.length - accepted.length - rejected.length;
  console.log(
    `${CLEAR_SCREEN}${accepted.length} accepted, ${rejected.length} rejected, ${left} still pending.`,
  );
  reportStale(stale);
}

async function readAnswer(keys: AsyncIterator<unknown[]>): Promise<Answer> {
  for (;;) {
    const { name = '', ctrl, meta } = (await keys.next()).value[1] as Key;
    if (ctrl && (name === 'c' || name === 'd')) return 'quit';
    // Node reports Escape as a key with `meta`.
    if (!ctrl && (!meta || name === 'escape') && ANSWERS[name]) return ANSWERS[name];
  }
}

function list(changes: readonly Pending[]): void {
  for (const { change } of changes)
    console.log(
      `${formatChange(change, { hasColors: false, rows: 40 })}\n\nTo accept it: ${change.accept}\n`,
    );
  console.log(
    `${counted(changes.length, 'change')} pending. Nothing was stored, as there is no terminal to ask in.`,
  );
  process.exitCode = 1;
}
