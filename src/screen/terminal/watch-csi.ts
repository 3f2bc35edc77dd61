import type { IFunctionIdentifier, Terminal } from '@xterm/headless';

/** Calls `hear` for each such control sequence. xterm still handles the sequence afterwards. */
export function watchCsi(
  xterm: Terminal,
  sequence: IFunctionIdentifier,
  hear: (parameters: number[]) => unknown,
): void {
  xterm.parser.registerCsiHandler(sequence, (parameters) => {
    hear(parameters.filter((each) => typeof each === 'number'));
    return false;
  });
}
