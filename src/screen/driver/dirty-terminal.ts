import { howToAllow } from './checks.js';
import type { Aftermath } from './lane.js';

/** What the user's shell would suffer from, each with its remedy, or `undefined` if the terminal is as it was found. */
export function describeDirt({ terminal, isEchoOff, isCursorHidden }: Aftermath): string | undefined {
  const dirt = (
    [
      [terminal.rawMode, 'raw mode on', "restore the terminal's settings"],
      [isEchoOff, 'echo off', "restore the terminal's settings"],
      [terminal.mouse, 'the mouse on', String.raw`write \x1b[?1000l, or the same for the mode that it set`],
      [terminal.alternateScreen, 'the alternate screen on', String.raw`write \x1b[?1049l`],
      [terminal.bracketedPaste, 'bracketed paste on', String.raw`write \x1b[?2004l`],
      [terminal.focusEvents, 'focus events on', String.raw`write \x1b[?1004l`],
      [terminal.kittyKeyboard, 'the kitty keyboard protocol on', String.raw`write \x1b[<u`],
      [isCursorHidden, 'the cursor hidden', String.raw`write \x1b[?25h`],
    ] as const
  ).filter(([isLeft]) => isLeft);
  if (dirt.length === 0) return undefined;
  const remedies = new Set(dirt.map(([, , remedy]) => remedy));
  return (
    `the app has exited and left ${dirt.map(([, what]) => what).join(', ')}.\n\n` +
    `On every way out, Ctrl+C included, it has to ${[...remedies].join('; ')}. ${howToAllow('dirty-terminal')}`
  );
}
