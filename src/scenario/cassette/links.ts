import { escapeRegExp } from '../../json/regex.js';

/** Turns links to the upstream into links to the mock server, and knows where each request has to go. */
export class Links {
  readonly origin: string;
  readonly #base: string;
  readonly #absolute: RegExp;
  readonly #fromRoot: RegExp;
  /** The paths that the upstream gave from its root, which need no base path before them. */
  readonly #rooted = new Set<string>();

  constructor(upstream: string) {
    const url = URL.canParse(upstream) ? new URL(upstream) : undefined;
    if (!url || !/^https?:$/.test(url.protocol) || url.search || url.username || url.password) {
      throw new TypeError(
        'startMockServer: upstream has to be an http(s) URL with no query and no password.',
      );
    }
    this.origin = url.origin;
    this.#base = url.pathname.replace(/\/+$/, '');
    const spelled = (text: string): string => text.split('/').map(escapeRegExp).join(SLASH);
    const usualPort = url.port ? '' : `(?::${url.protocol === 'https:' ? 443 : 80})?`;
    const base = `${spelled(this.#base)}(?![\\w-]|\\.\\w)`;
    this.#absolute = new RegExp(
      `${spelled(url.origin)}${usualPort}(?![\\w-]|[.:]\\w)(${base})?(${PATH})`,
      'gi',
    );
    this.#fromRoot = new RegExp(`(?<=^|["'<(\\s=])${base}${PATH}`, 'g');
  }

  /** The upstream's path and query for those of a request. */
  targetOf(target: string): string {
    return this.#rooted.has(target.split('?', 1)[0]!) ? target : this.#base + target;
  }

  /** The text with its links leading to `server`, as they will in replay, so that the next page is recorded too. */
  relink(text: string, server: string): string {
    if (this.#base) for (const path of text.match(this.#fromRoot) ?? []) this.#note(path);
    return text.replace(this.#absolute, (_link, base: string | undefined, path: string) => {
      if (this.#base && base === undefined) this.#note(path);
      return server + path;
    });
  }

  /** `relink` for a redirect, whose path may also lie outside the base path. */
  relocate(location: string, server: string): string {
    if (this.#base && /^\/(?!\/)/.test(location)) this.#note(location.split(/[?#]/, 1)[0]!);
    return this.relink(
      location.replace(/^(?=\/\/)/, (start) =>
        this.#isOwnHost(location) ? this.origin.split('//')[0]! : start,
      ),
      server,
    );
  }

  #isOwnHost(location: string): boolean {
    return URL.parse(location, this.origin)?.origin === this.origin;
  }

  #note(path: string): void {
    this.#rooted.add(path.replace(new RegExp(SLASH, 'g'), '/'));
  }
}

/** Where a link starts that the next piece of a stream may continue, or else the end of the text. */
export function startOfOpenLink(text: string): number {
  const from = Math.max(0, text.length - 2000);
  const at = text.slice(from).search(/(?<![A-Za-z])(?:ht?|htt|https?|https?:(?:[^\s"'<>\\]|\\(?!["n]))*)$/);
  return at === -1 ? text.length : from + at;
}

// JSON may escape a slash, at any depth.
const SLASH = String.raw`(?:\\{0,7}/|\\u002[fF])`;
const PATH = String.raw`(?:${SLASH}[\w.~%:@+-]*)*`;
