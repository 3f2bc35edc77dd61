import type { Path } from '../../json/selector.js';
import { isObject, type JsonObject, setMember } from '../../json/value.js';
import { keywordFor, needsNullMember, restateKeywords } from '../schema/dialects.js';
import { toUnicodePattern } from '../schema/pattern.js';
import type { JsonSchema } from './document.js';
import { isDropped, schemasUnder } from './schema-shape.js';

/** One schema of a contract, at any depth: as it is written, and as JSON Schema 2020-12 says the same. */
export interface Site {
  written: JsonSchema;
  /** The way to `written` from the top of the contract. */
  path: Path;
  normal: JsonSchema;
  /** The way to `normal` from the top of its tree. */
  pointer: Path;
  /** The part of `normal` that holds its keywords, which is all of it unless it has become a union with null. */
  keywords: JsonObject;
  parent: Site | undefined;
}

/** An envelope, an event's schema or the contract's `$defs`, rewritten as JSON Schema 2020-12 but for its `$ref`s. */
export class SchemaTree {
  readonly sites: Site[] = [];
  readonly root: Site;

  /** `sharedNames` are those of the contract's `$defs`, which a definition that moves must not hide. */
  constructor(
    written: JsonSchema,
    path: Path,
    private readonly sharedNames: readonly string[] = [],
  ) {
    this.root = this.#convert(written, path, [], undefined);
  }

  /** Takes in a schema from a place where none is expected, such as under an `x-` key, as a definition. */
  adopt(written: JsonSchema, path: Path, parent: Site): Site {
    const definitions = ((this.root.normal as JsonObject).$defs ??= {}) as JsonObject;
    const name = this.#freeName(String(path.at(-1)), definitions);
    const site = this.#convert(written, path, ['$defs', name], parent);
    setMember(definitions, name, site.normal);
    return site;
  }

  #convert(written: JsonSchema, path: Path, pointer: Path, parent: Site | undefined): Site {
    const keywords: JsonObject = {};
    const site: Site = {
      written,
      path,
      normal: isObject(written) ? keywords : written,
      pointer,
      keywords,
      parent,
    };
    this.sites.push(site);
    if (!isObject(written)) return site;
    if (needsNullMember(written)) site.normal = { anyOf: [keywords, { type: 'null' }] };
    for (const keyword of Object.keys(written)) {
      if (written[keyword] !== undefined && !isDropped(keyword)) this.#carry(site, keyword);
    }
    if (site.normal !== keywords) delete keywords.nullable;
    restateKeywords(keywords);
    return site;
  }

  #carry(site: Site, keyword: string): void {
    const written = site.written as JsonObject;
    const value = written[keyword];
    const target = keywordFor(keyword, written);
    // What describes the whole value stays outside a union with null.
    const isInside = site.normal !== site.keywords && !outerKeywords.includes(target);
    const holder = isInside ? site.keywords : (site.normal as JsonObject);
    const convert = (inner: unknown, from: Path, to: Path): JsonSchema => {
      const pointer = [...site.pointer, ...(isInside ? ['anyOf', 0] : []), target, ...to];
      return this.#convert(inner as JsonSchema, [...site.path, keyword, ...from], pointer, site).normal;
    };
    const kind = schemasUnder(target);
    if (kind === undefined) holder[target] = value;
    else if (kind === 'named') {
      if (keyword === target) holder[target] ??= {};
      for (const [name, inner] of Object.entries(value as JsonObject)) {
        // Draft 7's `dependencies` holds both lists of names and schemas.
        const members = (holder[Array.isArray(inner) ? 'dependentRequired' : target] ??= {}) as JsonObject;
        let key = name;
        if (keyword === 'patternProperties') key = toUnicodePattern(name);
        if (keyword === 'definitions')
          key = this.#freeName(name, { ...members, ...(written.$defs as object) });
        // Two spellings of one pattern stay two keys.
        while (keyword === 'patternProperties' && Object.hasOwn(members, key)) key = `(?:${key})`;
        setMember(members, key, Array.isArray(inner) ? inner : convert(inner, [name], [key]));
      }
    } else if (!Array.isArray(value)) holder[target] = convert(value, [], []);
    else if (value.length > 0) holder[target] = value.map((inner, index) => convert(inner, [index], [index]));
  }

  #freeName(wanted: string, taken: JsonObject): string {
    let name = wanted;
    for (let count = 2; Object.hasOwn(taken, name) || this.sharedNames.includes(name); count++)
      name = `${wanted}${count}`;
    return name;
  }
}

const outerKeywords = ['$defs', 'title', 'description', 'deprecated', 'default', 'examples'];
