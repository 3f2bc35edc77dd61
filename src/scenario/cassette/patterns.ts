import { hash } from 'node:crypto';
import { hostname } from 'node:os';
import { canonicalJson } from '../../json/canonical.js';
import { mapStrings } from '../../json/map-strings.js';
import { instantOf } from '../../ndjson/forms.js';
import { readRun } from '../../ndjson/golden/accept/accept.js';
import type { Draft, Hole, Part } from '../../ndjson/golden/accept/draft.js';
import { Drafter } from '../../ndjson/golden/accept/drafter.js';
import { Facts } from '../../ndjson/golden/accept/facts.js';
import { Kinds } from '../../ndjson/golden/match/kinds.js';
import { Matcher } from '../../ndjson/golden/match/matcher.js';
import { createRuleApplier } from '../../ndjson/golden/match/ruled.js';
import { numberedNames } from '../../ndjson/golden/placeholders.js';
import { findDifferences } from '../../ndjson/golden/revise/differences.js';
import { Speller } from '../../ndjson/golden/revise/speller.js';
import { Redactor, type RedactorOptions } from '../../ndjson/redact/redactor.js';
import { maskHeaders, maskQuery } from '../../secrets/http.js';
import { Secrets } from '../../secrets/secrets.js';
import { SECRET } from '../../secrets/values.js';
import type { HttpCall } from '../call-log.js';
import type { StoredRequest } from './file.js';

/** What a pattern's placeholders stood for in one request. */
export interface Match {
  originals: Map<string, string>;
  /** A digest of the IDs among them. */
  ids: string | undefined;
}

/** What is known about a request while it is recorded. */
export interface Circumstances {
  /** When it came, in milliseconds since the epoch. */
  time: number;
  /** Whether a later run will send this very ID, because the upstream gave it out or the project spells it out. */
  isFixed: (id: string) => boolean;
}

/** A stored request is a pattern, as a line of a golden is. This writes such patterns and matches requests against them. */
export class Patterns {
  readonly secrets: Secrets;
  /** A request as `match` takes it. */
  readonly applyRules: (request: StoredRequest) => unknown;
  readonly mayReorder: boolean;
  readonly #redactor: Redactor;
  readonly #matcher: Matcher;

  constructor(
    private readonly options: RedactorOptions,
    listed: readonly (string | undefined)[],
  ) {
    this.#redactor = new Redactor(options);
    const { fields } = this.#redactor.rules;
    this.applyRules = createRuleApplier(fields);
    this.mayReorder = fields.some(({ action }) => action === 'sort');
    this.#matcher = new Matcher(new Kinds(options));
    this.secrets = new Secrets({ isSpared: this.#redactor.isRuled });
    for (const secret of listed) this.secrets.known.add(secret ?? '');
  }

  /** `names` are the pattern's numbered placeholders, and `wanted` those that a reply needs, such as `<CWD>`. */
  match(
    pattern: StoredRequest,
    ruled: unknown,
    names: string[],
    wanted: Iterable<string>,
  ): Match | undefined {
    const { ids, kinds } = this.#matcher;
    ids.undoTo(0);
    if (!this.#matcher.matchNow(pattern, ruled)) return undefined;
    const originals = new Map<string, string>();
    const bound = names
      .filter((name) => !name.startsWith('TMP'))
      .map((name): [string, string] => [`<${name}>`, ids.get(name)!]);
    for (const [placeholder, value] of bound) originals.set(placeholder, value);
    let text: string | undefined;
    for (const placeholder of wanted) {
      if (originals.has(placeholder)) continue;
      const name = placeholder.slice(1, -1);
      const entry = ids.get(name)?.slice(1);
      const paths = entry
        ? kinds.folders.plainOf('TMP').map((folder) => `${folder}/${entry}`)
        : kinds.folders.plainOf(name);
      const path =
        paths.length > 1 ? paths.find((one) => (text ??= JSON.stringify(ruled)).includes(one)) : undefined;
      if (paths.length > 0) originals.set(placeholder, path ?? paths[0]!);
    }
    return { originals, ids: bound.length > 0 ? hash('sha256', bound.join()).slice(0, 12) : undefined };
  }

  /** The request without its credentials, which `secrets` then knows, as it does those in `headers`. */
  mask(request: StoredRequest, headers: HttpCall['headers']): StoredRequest {
    const { secrets } = this;
    secrets.forgetWords();
    maskHeaders(headers, secrets);
    const isRuled = (name: string, value: unknown): boolean => this.#redactor.isRuled(['query', name], value);
    const masked = secrets.value({
      ...request,
      ...(request.query && { query: maskQuery(request.query, secrets, isRuled) }),
    });
    // An app that was replayed a masked token may send it back inside a URL.
    return mapStrings(masked, (text) => text.replaceAll(encodeURIComponent(SECRET), SECRET));
  }

  /** The pattern to store for a request, with what its placeholders stand for. */
  write(
    request: StoredRequest,
    headers: HttpCall['headers'],
    known: Circumstances,
  ): Match & { pattern: StoredRequest } {
    const run = readRun({ stream: [this.mask(request, headers)], options: this.options });
    const draft = new Drafter([run], new Facts()).draft(run.events);
    keepLiteral(draft, '', known);
    const written = new Speller([new Matcher(run.kinds)], '').write(draft) as StoredRequest;
    const ruled = this.applyRules(request);
    // A secret inside a text is one word, unless this one had spaces.
    for (const secret of [SECRET, '<SECRET:phrase>']) {
      const pattern = mapStrings(written, (text) =>
        text.replace(STORED_SECRET, text === ESCAPED_SECRET ? SECRET : secret),
      );
      const text = canonicalJson(pattern);
      const wanted = Array.from(text.matchAll(/<([A-Z][A-Z\d_]*)[:>]/g), ([, name]) => `<${name}>`);
      const match = this.match(pattern, ruled, [...new Set(numberedNames(text))], new Set(wanted));
      if (match) return { ...match, pattern: inOrderOf(request, pattern) };
    }
    const what = `${written.method} ${written.path.replace(STORED_SECRET, SECRET)}`;
    throw new Error(
      `${what} cannot be recorded, since it would not match its own entry. Give what varies in it a rule.`,
    );
  }

  /** How a request differs from a pattern, a line for each field. */
  differences(pattern: StoredRequest, request: StoredRequest, headers: HttpCall['headers']): string[] {
    const run = readRun({
      stream: [this.mask(request, headers)],
      options: { ...this.options, discriminator: [] },
    });
    const findings = findDifferences(canonicalJson(pattern), run, '');
    return findings.map(({ message }) => message.replace(STORED_SECRET, SECRET));
  }
}

const ESCAPED_SECRET = '<LITERAL:SECRET>';
const STORED_SECRET = new RegExp(ESCAPED_SECRET, 'g');
/** How far from the clock a time in a request may be, and still be a reading of it. */
const CLOCK_SLACK = 10 * 60_000;
const MEASURED = /elapsed|latency|took|uptime/i;

/**
 * The defaults take every time and duration for noise, as suits a log. In a request, such a value usually says what
 * is asked for. So it stays literal unless a rule chose it, or it is known to belong to this run.
 */
function keepLiteral(draft: Draft, key: string, known: Circumstances): void {
  if ('items' in draft) return draft.items.forEach((item) => keepLiteral(item, key, known));
  if ('members' in draft) {
    for (const [name, value] of draft.members) {
      keepLiteral(name, '', known);
      keepLiteral(value, String(name.values[0]), known);
    }
    return;
  }
  const parts = draft.parts?.map((part, at, all): Part =>
    typeof part === 'string' || part.isHidden || varies(part, key, all[at - 1], known)
      ? part
      : part.texts[0]!,
  );
  const isNumber = typeof JSON.parse(canonicalJson(draft.values[0])) !== 'string';
  draft.parts = isNumber && typeof parts?.[0] === 'string' ? undefined : parts;
}

function varies(
  { kind, texts: [text = ''] }: Hole,
  key: string,
  before: Part | undefined,
  known: Circumstances,
): boolean {
  switch (kind) {
    case 'TS':
      return isNear(text, known.time);
    case 'DURATION':
      return MEASURED.test(key);
    case 'PORT':
      return typeof before === 'string' && /(?:localhost|127\.0\.0\.1|::1\]?)(?::|%3A)$/.test(before);
    case 'HOST':
      return text === hostname();
    case 'ID':
    case 'UUID':
      return !known.isFixed(text);
    default:
      return true;
  }
}

function isNear(text: string, time: number): boolean {
  const instant = instantOf(text);
  // A time with no date cannot be told from the clock.
  if (instant === undefined) return true;
  // One with no zone is read as UTC, and may be local.
  const local = instant + new Date(time).getTimezoneOffset() * 60_000;
  return [instant, local].some((one) => Math.abs(one - time) <= CLOCK_SLACK);
}

function inOrderOf(request: StoredRequest, pattern: StoredRequest): StoredRequest {
  const keys = Object.keys(request).filter((key) => key in pattern) as (keyof StoredRequest)[];
  return Object.fromEntries(keys.map((key) => [key, pattern[key]])) as unknown as StoredRequest;
}
