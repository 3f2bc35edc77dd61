import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cleanUpLater } from '../host/cleanup.js';
import { cached } from '../json/cached.js';
import { parseLines } from '../ndjson/lines.js';
import { clearAwayIfKilled } from '../process/leftovers/watcher.js';
import { type CommandCall, liveView } from './call-log.js';
import type { LogLine } from './fake-command-child.js';
import type { Script } from './script.js';

/** The fake commands of one script share a file, which keeps their calls in order. */
export function commandLogOf(script: Script): CommandLog {
  return cached(logs, script, () => new CommandLog(script));
}

const logs = new WeakMap<Script, CommandLog>();

class CommandLog {
  /** Not in the sandbox, which a test may close before the log is read. */
  readonly folder: string = mkdtempSync(join(tmpdir(), 'inkproof-'));
  readonly file: string = join(this.folder, 'calls.ndjson');
  readonly #byPlan = new Map<string, CommandCall[]>();
  readonly #byId = new Map<string, CommandCall>();
  #offset = 0;

  constructor(private readonly script: Script) {
    writeFileSync(this.file, '');
    script.readOthers = () => this.#read();
    const unwatch = clearAwayIfKilled({ folder: this.folder });
    cleanUpLater(() => {
      script.catchUp();
      script.readOthers = () => [];
      logs.delete(script);
      rmSync(this.folder, { recursive: true, force: true });
      unwatch();
    });
  }

  callsOf(plan: string): readonly CommandCall[] {
    const calls: CommandCall[] = [];
    this.#byPlan.set(plan, calls);
    return liveView(calls, () => this.script.catchUp());
  }

  #read(): CommandCall[] {
    if (statSync(this.file).size === this.#offset) return [];
    const bytes = readFileSync(this.file);
    const unread = bytes.subarray(this.#offset, bytes.lastIndexOf('\n') + 1);
    this.#offset += unread.length;
    const fresh: CommandCall[] = [];
    for (const line of parseLines(unread) as LogLine[]) {
      if ('stdin' in line) this.#byId.get(line.id)!.stdin += line.stdin;
      else {
        const { id, plan, name, step, argv, cwd } = line;
        const call = { step: step ?? [name, ...argv].join(' '), argv, stdin: '', cwd };
        if (step === undefined) this.script.missStep(call.step);
        this.#byId.set(id, call);
        this.#byPlan.get(plan)!.push(call);
        fresh.push(call);
      }
    }
    return fresh;
  }
}
