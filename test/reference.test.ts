import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { root, runInkproof } from './project.js';

const read = (file) => readFileSync(join(root, file), 'utf8');
const all = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), (match) => match[1]);
const inkproof = (...args) => runInkproof(args);

const reference = read('docs/reference.md');
const sections = reference.split(/^#+ /m);
const sectionOf = (heading: RegExp) => sections.find((text) => heading.test(text.split('\n')[0])) ?? '';
const entrySection = (entry) => sectionOf(new RegExp(`^\`inkproof${entry.slice(1)}\``));
const commands = all(inkproof('--help').stdout.split('Commands:')[1], /^ {2}(\w+)/gm).filter(
  (name) => name !== 'help',
);

test('the help lists the commands', () => {
  expect(commands).toEqual(expect.arrayContaining(['check', 'init']));
});

test('a misspelled command gets a suggestion', () => {
  expect(inkproof('chekc')).toMatchObject({ status: 2, stderr: expect.stringContaining('mean check?') });
});

describe.for(commands)('inkproof %s', (command) => {
  const help = inkproof(command, '--help');
  const options = /^Options:\n([^]*?)^ {2}-h, --help/m.exec(help.stdout)?.[1] ?? '';
  const flags = all(options, /^ {2}(?:-\w, )?(--[\w-]+)/gm);

  test('has help with a description, an example, and words on each flag', () => {
    expect(help).toMatchObject({ status: 0, stderr: '' });
    expect(help.stdout).toMatch(/^Usage: [^]*?\n\n[A-Z][^]{20,}\nOptions:/);
    expect(help.stdout).toMatch(new RegExp(`^Examples?:\n.*inkproof ${command}\\b`, 'm'));
    expect(options).not.toMatch(/^ {2}-\S+( \S+)* *$/m);
  });

  test('suggests a flag for a misspelled one', () => {
    const flag = flags[0] ?? '--help';
    expect(inkproof(command, `${flag}x`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`Did you mean ${flag}?`),
    });
  });

  test('is in the reference, with each flag', () => {
    const section = sectionOf(new RegExp(`\`inkproof ${command}\\b`));
    const listed = all(section, /`(--?[\w-]+)/g);
    expect(section).not.toBe('');
    expect([...flags, ...all(options, /^ {2}(-\w),/gm)].filter((flag) => !listed.includes(flag))).toEqual([]);
  });
});

const entries = Object.entries<string>(JSON.parse(read('package.json')).exports).filter(
  ([entry]) => entry !== './package.json',
);

test.for(entries)('the entry %s is in the reference, with each export', ([entry, target]) => {
  const declarations = target.endsWith('.js') ? read(target.replace(/js$/, 'd.ts')) : '';
  const names = [
    ...all(declarations, /^export (?:type )?\{([^}]*)\}/gm).flatMap((list) => all(list, /(\w+)\s*(?:,|$)/g)),
    ...all(declarations, /^export (?:declare )?(?:function|const|class|interface|type) (\w+)/gm),
  ];
  const section = entrySection(entry);
  expect(section).not.toBe('');
  expect(names.filter((name) => !section.includes(`\`${name}\``))).toEqual([]);
});

test('each matcher is in the reference', () => {
  const matchers = readdirSync(join(root, 'src/vitest/matchers'))
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => all(read(`src/vitest/matchers/${file}`), /interface Matchers \{([^]*?)^ {2}\}/gm))
    .flatMap((members) => all(members, /^ {4}(to\w+)\(/gm));
  expect(matchers).toContain('toFit');
  expect(matchers.filter((name) => !entrySection('./vitest').includes(`\`${name}\``))).toEqual([]);
});

test("each of the reference's links leads to a page, and to a heading on it", () => {
  const broken = all(reference, /\]\((\S+?)\)/g).filter((link) => {
    const [page, anchor] = link.split('#');
    if (!existsSync(join(root, 'docs', page))) return true;
    const anchors = all(read(`docs/${page}`).toLowerCase(), /^#+ (.*)/gm).map((heading) =>
      heading.replace(/[^\w -]/g, '').replaceAll(' ', '-'),
    );
    return anchor !== undefined && !anchors.includes(anchor);
  });
  expect([...new Set(broken)]).toEqual([]);
});
