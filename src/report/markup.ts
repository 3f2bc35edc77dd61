import { cached } from '../json/cached.js';
import { visible } from '../messages/visible.js';

/** HTML or SVG that is safe to put in a page. Anything else that `markup` is given is text. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

/** A template in which every value stays text, unless it is `Markup`. Line breaks in the template are dropped. */
export function markup(template: TemplateStringsArray, ...values: Content[]): Markup {
  const parts = cached(compacted, template, () => template.map((part) => part.replaceAll(/\n */g, '')));
  return new Markup(parts.reduce((source, part, at) => source + sourceOf(values[at - 1]) + part));
}

/** For an element's text, or an attribute in double quotes. */
export function escapeXml(text: string): string {
  if (!/[^ !#-%'-;=?-~]/.test(text)) return text;
  return visible(text).replaceAll(/[&<>"]/g, (character) => entities[character]!);
}

const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const compacted = new WeakMap<TemplateStringsArray, string[]>();

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === 'object') return content.map(sourceOf).join('');
  if (typeof content === 'number') return String(content);
  return content ? escapeXml(content) : '';
}
