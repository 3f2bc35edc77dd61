import { type Declared, type Documented, type Entry, type Member, withMentioned } from './api.js';

const INTRODUCTION = `# Reference

<!-- Generated from the doc comments. Edit those, then run \`npm run reference\`. -->

This page gives the first sentence of each export's and option's doc comment. Your editor shows the full comments, and
those of every other member. The package is ESM only.

## Commands

Each command's \`--help\` gives its flags and an example. The exit status is 0 if all holds, 1 on findings, and 2 if the
command could not run.`;

const ENTRY_NOTES: Record<string, string> = {
  inkproof:
    'Only this entry point loads Ink and React. See [Screens](screens.md) and [the explorer](explorer.md).',
  'inkproof/assert': 'These are the matchers as plain functions, for [any runner](runners.md).',
  'inkproof/ndjson': 'See [Streams](streams.md).',
  'inkproof/contract':
    "See [Contracts](contracts.md). `inkproof/contract.schema.json` is a contract's JSON Schema.",
  'inkproof/process': 'See [Processes](processes.md).',
  'inkproof/scenario': 'See [Scenarios](scenarios.md).',
  'inkproof/vitest': 'Importing this registers the matchers. The plugin does that for every test file.',
  'inkproof/plugin': 'See [the plugin](plugin.md).',
  'inkproof/register':
    'This exports nothing. Under [other runners](runners.md), it pins the environment and installs the clock before the app loads.',
};

/** Tests use the members of these types all the time, so the page lists them as it does options. */
const LISTED_TYPES = [
  'Picture',
  'Screen',
  'InkScreen',
  'Snapshot',
  'Hook',
  'ExplorerMap',
  'SpawnedScreen',
  'RunResult',
  'Sandbox',
  'Step',
];

/** Writes docs/reference.md. `help` is what `inkproof --help` prints. */
export function formatReference(entries: Entry[], help: string): string {
  const sections = withUnexportedOptions(entries);
  const listed = [...new Set(sections.flatMap(({ exports }) => exports))].filter(isListed);
  const shown = new Set<Declared>();
  const blocks = sections.flatMap(({ specifier, exports }) => {
    const repeated = exports.filter((each) => shown.has(each));
    const fresh = exports
      .filter((each) => !shown.has(each))
      .sort((a, b) => a.name.localeCompare(b.name, 'en'));
    for (const each of fresh) shown.add(each);
    const types = fresh.filter((each) => each.kind !== 'value' && !isListed(each));
    return [
      `## \`${specifier}\``,
      ENTRY_NOTES[specifier],
      repeated.length > 0 && `It also exports ${namesOf(repeated)}.`,
      ...fresh
        .filter(({ kind }) => kind === 'value')
        .map((each) => `### \`${each.name}\`\n\n${firstSentence(each)}`),
      ...fresh.filter(isListed).flatMap((each) => formatMembers(each, listed)),
      types.length > 0 && `### Types\n\n${types.map(formatItem).join('\n')}`,
    ];
  });
  return `${[INTRODUCTION, formatCommands(help), ...blocks].filter(Boolean).join('\n\n')}\n`;
}

function formatCommands(help: string): string {
  const list = /^Commands:\n([^]*?)\n\n/m.exec(help)![1]!.replaceAll(/\n {3,}/g, ' ');
  return Array.from(list.matchAll(/^ {2}(?!help )(\S+) +(.*)/gm))
    .map(([, name, summary]) => `- \`inkproof ${name}\`: ${summary}.`)
    .join('\n');
}

/** Adds the options types that no entry point exports, such as that of `waitFor`, if they have options of their own. */
function withUnexportedOptions(entries: Entry[]): Entry[] {
  const known = entries.flatMap(({ exports }) => exports).filter(isListed);
  return entries.map(({ specifier, exports }) => {
    const missing = withMentioned(exports).filter(
      (type) => isOptions(type) && type.members.some((member) => !known.some((other) => has(other, member))),
    );
    known.push(...missing);
    return { specifier, exports: [...exports, ...missing] };
  });
}

function formatMembers(type: Declared, listed: Declared[]): string[] {
  const inHome = (home: Declared): Member[] =>
    type.members.filter((member) => homeOf(member, listed) === home);
  const bases = listed.filter((base) => base !== type && inHome(base).length > 0);
  const inherited = bases
    .filter((base) => !bases.some((wider) => includes(wider, base)))
    .map((base) => {
      const link = `[\`${base.name}\`](#${base.name.toLowerCase()})`;
      const left = base.members.filter((member) => !has(type, member));
      if (left.length === 0) return `all of ${link}`;
      const isFew = inHome(base).length < left.length;
      return isFew ? `${namesOf(inHome(base))} from ${link}` : `${link}, without ${namesOf(left)}`;
    });
  const rest = inherited.length > 0 ? ` It includes ${inherited.join(' and ')}.` : '';
  const items = inHome(type).map(
    (member) => formatItem(member) + (isOptions(type) && member.isRequired ? ' It is required.' : ''),
  );
  return [`### \`${type.name}\``, firstSentence(type) + rest, items.join('\n')];
}

/** The one type under which a member is listed: the one that declares it, or else the most basic one that has it. */
function homeOf(member: Member, listed: Declared[]): Declared | undefined {
  const types = listed.filter((type) => has(type, member));
  return (
    types.find(({ name }) => name === member.owner) ??
    types.find((type) => !types.some((base) => includes(type, base)))
  );
}

function formatItem(item: Documented): string {
  const { name, defaultValue } = item;
  // A default is either a value or, where no value can say it, a phrase that ends in a full stop.
  const shown = defaultValue?.endsWith('.') ? oneLine(defaultValue) : `\`${defaultValue}\`.`;
  return `- \`${name}\`: ${firstSentence(item)}${defaultValue ? ` Default: ${shown}` : ''}`;
}

function firstSentence({ comment }: Documented): string {
  return /^(?:`[^`]*`|[^`])*?\.(?= |$)/.exec(oneLine(comment))?.[0] ?? '';
}

function oneLine(text: string): string {
  return text.trim().replaceAll(/\s+/g, ' ');
}

function isOptions({ name }: Declared): boolean {
  return name.endsWith('Options');
}

function isListed(type: Declared): boolean {
  return isOptions(type) || LISTED_TYPES.includes(type.name);
}

function includes(type: Declared, base: Declared): boolean {
  return type !== base && base.members.every((member) => has(type, member));
}

function has({ members }: Declared, { name, owner }: Member): boolean {
  return members.some((member) => member.name === name && member.owner === owner);
}

function namesOf(items: Documented[]): string {
  return new Intl.ListFormat('en-GB').format(items.map(({ name }) => `\`${name}\``));
}
