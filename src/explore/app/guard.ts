import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { devNull, tmpdir } from 'node:os';
import { basename, join, sep } from 'node:path';
import { cleanUpLater } from '../../host/cleanup.js';
import { Overrides } from '../../host/overrides.js';
import { realPathOf } from '../../host/real-path.js';
import {
  type Effect,
  findOwnServers,
  interceptEffects,
  type Place,
  type Verdict,
} from '../../ink/internals/node-effects.js';
import { type EffectJudge, outsideScope, scopes } from '../../ink/scope/scope.js';

/** The words of `allow` that let an effect happen. */
export const effectKinds = ['file-write', 'child-process', 'signal', 'network'] as const;
export type EffectKind = (typeof effectKinds)[number];

const REFUSAL = 'explore() does not let the app';
const overrides = new Overrides();
let openGuards = 0;

/** Keeps an explored app from changing anything but its scratch folder, and notes what the app tried. */
export class Guard implements EffectJudge {
  readonly #allowed: readonly string[];
  readonly #attempts = new Set<string>();
  #isSuspended = false;
  #hasRefused = false;
  #scratch: { folder: string; withdraw: () => void } | undefined;

  constructor(allowed: readonly string[]) {
    this.#allowed = allowed;
    // A scope keeps its guard after it has closed, since the app's promises may go on.
    if (openGuards === 0) interceptEffects(overrides, (effect) => scopes.getStore()?.guard?.judge(effect));
    openGuards++;
  }

  get hasFolder(): boolean {
    return this.#scratch !== undefined;
  }

  /** The scratch folder, which is made when it is first asked for. */
  get folder(): string {
    if (!this.#scratch) {
      const folder = outsideScope(() => realpathSync(mkdtempSync(join(tmpdir(), 'inkproof-'))));
      this.#scratch = { folder, withdraw: cleanUpLater(() => remove(folder)) };
    }
    return this.#scratch.folder;
  }

  /** The function that creates the app is the test's own, and may reset files. What it leaves running is guarded. */
  suspend<Result>(work: () => Result): Result {
    this.#isSuspended = true;
    try {
      return work();
    } finally {
      this.#isSuspended = false;
    }
  }

  judge(effect: Effect): Verdict {
    if (this.#isSuspended || this.#allowed.includes(effect.kind) || this.#isHarmless(effect))
      return undefined;
    const attempt = describe(effect);
    this.#attempts.add(attempt);
    // An app that keeps a log would fail at every step, and it does not miss a line that is lost.
    if (effect.kind === 'file-write' && effect.isAppend) return 'discard';
    this.#hasRefused = true;
    return Object.assign(new Error(`${REFUSAL} ${attempt}.`), { code: 'EACCES' });
  }

  /** What the app has tried since the last call, such as `delete notes.txt`, and whether it got an error for that. */
  takeAttempts(): { attempts: string[]; hasRefused: boolean } {
    const taken = { attempts: [...this.#attempts], hasRefused: this.#hasRefused };
    this.#attempts.clear();
    this.#hasRefused = false;
    return taken;
  }

  /** Empties the scratch folder, so that each run of the app starts alike. */
  reset(): void {
    this.takeAttempts();
    if (!this.#scratch) return;
    mkdirSync(this.folder, { recursive: true });
    for (const name of readdirSync(this.folder)) remove(join(this.folder, name));
  }

  close(): void {
    this.#scratch?.withdraw();
    if (this.#scratch) remove(this.folder);
    if (--openGuards > 0) return;
    overrides.restore();
    syncBuiltinESMExports();
  }

  #isHarmless(effect: Effect): boolean {
    if (effect.kind === 'network') {
      const { host = 'localhost', port, path } = effect.place;
      const isLocal = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|::1?)$/.test(host ?? 'localhost');
      if (effect.verb !== 'connect to') return effect.verb === 'look up' && isLocal;
      return findOwnServers().some((own) =>
        path ? own.path === path : isLocal && own.port === Number(port),
      );
    }
    if (effect.kind !== 'file-write') return false;
    const { path, verb } = effect;
    if ((verb === 'write' && path === devNull) || (verb === 'create' && existsSync(path))) return true;
    // A link in the scratch folder may lead out of it.
    return this.hasFolder && `${realPathOf(path)}${sep}`.startsWith(this.folder + sep);
  }
}

/** Whether this text quotes a refusal, as an app's own error or its error screen may. */
export function quotesRefusal(text: string): boolean {
  return text.includes(REFUSAL);
}

function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
}

/** The words go into a stored outline, so they leave out folders, ports and the random part of a name. */
function describe(effect: Effect): string {
  if (effect.kind === 'signal') return `send the signal ${effect.signal}`;
  if (effect.kind === 'file-write') return `${effect.verb} ${nameOf(effect.path)}`;
  if (effect.kind === 'network') return `${effect.verb} ${describePlace(effect.place, effect.verb)}`;
  const [file = '', first, script = ''] = effect.words;
  const isShell = file.endsWith('sh') && first === '-c';
  const [command = '', argument = ''] = isShell ? script.trim().split(/\s+/) : effect.words;
  return `run ${nameOf(command.replaceAll(/['"]/g, ''))}${/^[a-z-]+$/.test(argument) ? ` ${argument}` : ''}`;
}

function describePlace({ host, path }: Place, verb: string): string {
  return path ? nameOf(path) : verb === 'listen on' ? 'a port' : (host ?? 'localhost');
}

function nameOf(path: string): string {
  return basename(path)
    .replaceAll(/(?=[a-f-]*\d)[\da-f][\da-f-]{3,}/gi, '…')
    .replaceAll(/\s+/g, ' ');
}
