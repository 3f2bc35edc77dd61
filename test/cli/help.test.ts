import { describe, expect, test } from 'vitest';
import { runInkproof } from '../project.js';

const all = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), (match) => match[1]);
const inkproof = (...args) => runInkproof(args);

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
});
