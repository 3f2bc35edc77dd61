import { createRequire } from 'node:module';
import { tolerate } from '../../host/tolerate.js';

/** Whether a value passes the checker's test of a `format`. A format says nothing of a value of another type. */
export function hasFormat(name: string, value: string | number): boolean {
  if (typeof value === 'number') return numberFormats.get(name)?.(value) ?? true;
  return textFormats().get(name)?.(value) ?? true;
}

export function isNumberFormat(name: string): boolean {
  return numberFormats.has(name);
}

export function formatNames(): string[] {
  return [...textFormats().keys(), ...numberFormats.keys()];
}

type Test<T> = (value: T) => boolean;

const always = (): boolean => true;
// The upper ends are rounded as a parsed value is, so the largest 64-bit integer passes.
const wholeWithin =
  (min: number, max: number): Test<number> =>
  (value) =>
    Number.isInteger(value) && value >= min && value <= max;

/** OpenAPI's, and those that schemars names after Rust's types. */
const numberFormats = new Map<string, Test<number>>([
  ['float', always],
  ['double', always],
  ['int', Number.isInteger],
  ['uint', wholeWithin(0, Infinity)],
  ...[8, 16, 32, 64, 128].flatMap((bits): [string, Test<number>][] => [
    [`int${bits}`, wholeWithin(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)],
    [`uint${bits}`, wholeWithin(0, 2 ** bits - 1)],
  ]),
]);

let known: Map<string, Test<string>> | undefined;

/** Built at first use, since many contracts name no format. */
function textFormats(): Map<string, Test<string>> {
  if (known) return known;
  const standard = standardFormats();
  known = new Map(Object.entries({ ...standard, ...widened(standard), ...generatorFormats(standard) }));
  return known;
}

type Tests = Record<string, Test<string>>;
type LibraryFormat = true | RegExp | Test<string> | { validate: Test<string> };

function standardFormats(): Tests {
  const library: unknown = createRequire(import.meta.url)('ajv-formats/dist/formats.js');
  const testOf = (format: LibraryFormat): Test<string> => {
    if (format === true) return always;
    if (format instanceof RegExp) return matching(format);
    return typeof format === 'function' ? format : format.validate;
  };
  const formats = Object.entries((library as { fullFormats: Record<string, LibraryFormat> }).fullFormats);
  return Object.fromEntries(
    formats.filter(([name]) => !isNumberFormat(name)).map(([name, format]) => [name, testOf(format)]),
  );
}

/** The standard formats that ajv-formats lacks, and two that it reads more narrowly than generators mean them. */
function widened({ uri, 'uri-reference': reference, email, hostname, duration }: Tests): Tests {
  const inAscii =
    (test: Test<string> | undefined): Test<string> =>
    (text) =>
      test!(text.replace(/[^\0-\x9f\s]/gu, 'a'));
  // Zod and pydantic mean a URL as browsers parse it, which may hold `?x[]=1` or a space after its host.
  const isUrl = (text: string): boolean => {
    const [, start, rest] = /^([^/?#]+:\/\/[^/?#]*)([/?#].*)?$/s.exec(text) ?? [];
    return start !== undefined && inAscii(uri)(start) && !/[\0-\x1f\x7f]/.test(rest ?? '');
  };
  return {
    uri: (text) => isUrl(text) || uri!(text),
    iri: inAscii(uri),
    'iri-reference': inAscii(reference),
    'idn-email': inAscii(email),
    'idn-hostname': inAscii(hostname),
    // ISO 8601 has a sign and a fraction of a second, which the grammar in RFC 3339 leaves out.
    duration: (text) => duration!(text.replace(/^-/, '').replace(/(?<=\d)[.,]\d+S$/, 'S')),
  };
}

/** The names that Zod, pydantic and schemars write with no pattern beside them. */
function generatorFormats({
  uuid,
  ipv4,
  ipv6,
  email,
  byte,
  'iso-date-time': dateTime,
  'iso-time': time,
}: Tests): Tests {
  const withPrefix =
    (address: Test<string> | undefined, bits: number): Test<string> =>
    (text) => {
      const [, host = text, prefix = '0'] = /^(.*)\/(\d{1,3})$/.exec(text) ?? [];
      return address!(host) && Number(prefix) <= bits;
    };
  const [network4, network6] = [withPrefix(ipv4, 32), withPrefix(ipv6, 128)];
  const groups: [names: string[], test: Test<string>][] = [
    [['ip', 'ipvanyaddress'], (text) => ipv4!(text) || ipv6!(text)],
    [['ipv4network', 'ipv4interface'], network4],
    [['ipv6network', 'ipv6interface'], network6],
    [['ipvanynetwork', 'ipvanyinterface'], (text) => network4(text) || network6(text)],
    [['name-email'], (text) => email!(/<([^<>]*)>$/.exec(text)?.[1] ?? text)],
    [['multi-host-uri'], matching(/^[a-z][a-z\d+.-]*:\/\/\S*$/i)],
    [['jwt'], matching(/^[\w-]+\.[\w-]+\.[\w-]*$/)],
    [['base64'], byte!],
    [['base64url'], matching(/^[\w-]*={0,2}$/)],
    [['partial-date-time'], (text) => dateTime!(text) || time!(text)],
    [['partial-time'], time!],
    [['json-string', 'json_string'], isJson],
    // These tell a reader what the text is for, and any text may be one.
    [['path', 'file-path', 'directory-path', 'color', 'phone', 'decimal', 'fraction', 'zoneinfo'], always],
  ];
  for (const version of '1345678')
    groups.push([[`uuid${version}`], (text) => uuid!(text) && text.at(-22) === version]);
  return Object.fromEntries(groups.flatMap(([names, test]) => names.map((name) => [name, test])));
}

function matching(pattern: RegExp): Test<string> {
  return (text) => pattern.test(text);
}

function isJson(text: string): boolean {
  return tolerate(() => JSON.parse(text)) !== undefined;
}
