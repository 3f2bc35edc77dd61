import type { ChildProcess } from 'node:child_process';
import { closeSync, fstatSync, readlinkSync, readSync } from 'node:fs';
import type { Socket } from 'node:net';
import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import { activityFromProc } from '../../host/activity/linux-activity.js';
import { tolerate } from '../../host/tolerate.js';
import type { Borrower, Input } from '../paint/streams.js';
import { GRACE, realClearTimeout, realNow, realSetTimeout } from './real-time.js';
import { outsideScope, type Scope, type ScopedApp, scopes } from './scope.js';
import { openScratchFile } from '../../host/scratch-file.js';

/** How often to look for output, in real milliseconds. */
const POLL = 10;

/** Stands in for the terminal that an app's child processes inherit. */
export class ChildTerminal {
  /**
   * Where the children write. One file keeps stdout and stderr in order, which two pipes would not, and never
   * fills up while the app is blocked in `spawnSync`.
   */
  readonly output: number = outsideScope(openScratchFile);
  readonly #scope: Scope;
  readonly #app: ScopedApp;
  readonly #decoder = new StringDecoder();
  readonly #inputs: Socket[] = [];
  #position = 0;
  #unfinishedLine = '';
  #lastOutput = 0;
  #poll: NodeJS.Timeout | undefined;

  constructor(scope: Scope, app: ScopedApp) {
    [this.#scope, this.#app] = [scope, app];
    scope.releases.push(() => {
      realClearTimeout(this.#poll);
      for (const input of this.#inputs) input.destroy();
      closeSync(this.output);
    });
  }

  /** Shows the child's output as it comes, and all of it before the app hears of the exit. */
  follow(child: ChildProcess): void {
    child.prependListener('exit', () => this.showAll());
    const poll = (): void => {
      this.#show(false);
      this.#poll = outsideScope(() => realSetTimeout(poll, POLL).unref());
    };
    if (!this.#poll) poll();
  }

  /** Takes over the pipe to the child's stdin, and sends keys there whenever the child waits for them. */
  lendKeyboard(child: ChildProcess): void {
    const pipe = child.stdin as Socket | null;
    if (!pipe) return;
    child.stdin = (child.stdio as unknown[])[0] = null;
    // A child may end without reading.
    this.#inputs.push(pipe.on('error', () => {}).unref());
    if (child.pid === undefined) return void pipe.destroy();

    const name = tolerate(() => readlinkSync(`/proc/${child.pid}/fd/0`));
    const look = name === undefined ? undefined : activityFromProc(child.pid, name);
    let lastInput = realNow();
    const isReading = (): boolean => {
      // Where the system doesn't show what a process waits for, silence is the only sign.
      if (!look) return realNow() - Math.max(lastInput, this.#lastOutput) > GRACE;
      const seen = outsideScope(look);
      return seen.resting && seen.reading !== 'no';
    };
    const borrower: Borrower = {
      isWaiting: () => {
        const isWaiting = pipe.writable && pipe.writableLength === 0 && isReading();
        if (isWaiting) this.showAll();
        return isWaiting;
      },
      deliver: editLines(child, pipe, () => (lastInput = realNow())),
    };
    const { borrowers } = this.#app.stdin as unknown as Input;
    borrowers.set(child, borrower);
    child.prependListener('exit', () => (borrowers.delete(child), pipe.destroy()));
  }

  /** Shows even a line that has no end yet, such as a prompt. */
  showAll(): void {
    this.#show(true);
  }

  #show(endsLine: boolean): void {
    if (!this.#scope.isOpen) return;
    const text = this.#unfinishedLine + this.#read();
    const end = endsLine ? text.length : text.lastIndexOf('\n') + 1;
    this.#unfinishedLine = text.slice(end);
    if (end === 0) return;
    // Ink would erase a row that its live area shares.
    const isOpen = stripVTControlCharacters(text.slice(text.lastIndexOf('\n') + 1, end)) !== '';
    try {
      scopes.run(this.#scope, () => this.#app.print(text.slice(0, end) + (isOpen ? '\n' : '')));
    } catch (error) {
      this.#app.crash(error);
    }
  }

  #read(): string {
    const { size } = fstatSync(this.output);
    // A shell's `> /dev/stderr` empties the file.
    if (size < this.#position) this.#position = 0;
    if (size === this.#position) return '';
    const bytes = Buffer.alloc(size - this.#position);
    const count = readSync(this.output, bytes, 0, bytes.length, this.#position);
    this.#position += count;
    this.#lastOutput = realNow();
    return this.#decoder.write(bytes.subarray(0, count));
  }
}

/** Does what a terminal does out of raw mode: it collects a line, and acts on Backspace, Ctrl+C and Ctrl+D. */
function editLines(child: ChildProcess, pipe: Socket, onSent: () => void): (bytes: string) => void {
  const line: string[] = [];
  return (bytes) => {
    for (const character of bytes) {
      if (character === '\x7f') line.pop();
      else if (!'\r\n\x03\x04'.includes(character)) line.push(character);
      else {
        const text = line.splice(0).join('');
        onSent();
        if (character === '\x03') child.kill('SIGINT');
        else if (character !== '\x04') pipe.write(`${text}\n`);
        else if (text !== '') pipe.write(text);
        else return void pipe.end();
      }
    }
  };
}
