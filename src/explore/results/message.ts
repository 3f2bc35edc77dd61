import { isValidElement, type ReactNode } from 'react';
import { counted } from '../../messages/plural.js';
import { drawFrame } from '../../screen/draw-frame.js';
import type { FindingKind } from '../app/problems.js';
import { writeSteps, writeValue } from '../app/steps.js';
import type { Confirmed, ExplorerFinding } from './findings.js';

/** Each finding with its frame and a test to paste, and then what was explored. */
export function describeFindings(
  findings: readonly Confirmed[],
  element: ReactNode,
  summary: string,
): string {
  const parts = findings.map(({ finding, cause, error }, index) => {
    const { kind, message, columns, rows } = finding;
    const [headline, ...rest] = message.split('\n');
    const place = error !== undefined && cause.startsWith('at ') ? `\n   ${cause}` : '';
    // The message of an overflow has the frame in it, with the damage marked.
    const frame = kind === 'overflow' ? '' : drawFrame(finding);
    const sections = [
      `${index + 1}. ${kind} at ${columns}×${rows}: ${headline}${place}`,
      rest.join('\n').replace(/^\n+/, ''),
      frame,
    ];
    return [...sections, writeTest(finding, element)].filter(Boolean).join('\n\n');
  });
  const kind = findings[0]!.finding.kind;
  const advice = `If such a finding is no fault in this app, pass { allow: ['${kind}'] }.`;
  return [`explore() has ${counted(findings.length, 'finding')}.`, ...parts, `${summary} ${advice}`].join(
    '\n\n',
  );
}

/** The title of a test, and what it asserts. The checks that every screen makes need no assertion. */
const tests: Record<FindingKind, [title: string, ...lines: string[]]> = {
  crash: ['does not crash'],
  overflow: ['fits the terminal', 'expect(screen).toFit();'],
  'dead-end': [
    'has a way out',
    "await screen.press('escape'); // The key that should lead out.",
    'await screen.waitForExit(); // Or wait for the screen that it should lead to.',
  ],
  'dead-key': ['answers the key that it names', 'expect(screen.frame).not.toBe(before);'],
  blank: ['shows something', "expect(screen.viewport.trim()).not.toBe('');"],
  'junk-text': ['shows no junk', 'expect(screen.frame).not.toMatch(/undefined|NaN|\\[object Object\\]/);'],
  invariant: ['keeps its invariant', 'await invariant(screen);'],
  'react-warning': ['gets no warning from React'],
  'dirty-terminal': ['leaves the terminal as it found it'],
};

function writeTest({ kind, steps, columns, rows }: ExplorerFinding, element: ReactNode): string {
  const [title, ...assertions] = tests[kind];
  const calls =
    kind === 'dead-key'
      ? [...writeSteps(steps.slice(0, -1)), 'const before = screen.frame;', ...writeSteps(steps.slice(-1))]
      : writeSteps(steps);
  const body = [
    `const screen = await renderScreen(${writeElement(element)}, { columns: ${columns}, rows: ${rows} });`,
    ...calls,
    ...assertions,
  ];
  return [`test('${title}', async () => {`, ...body.map((line) => `  ${line}`), '});']
    .map((line) => `  ${line}`)
    .join('\n');
}

/** A prop that is no plain value is written as a variable of its own name. */
function writeElement(element: ReactNode): string {
  if (!isValidElement<object>(element) || typeof element.type !== 'function') return '<App />';
  const props = Object.entries(element.props).flatMap(([name, value]: [string, unknown]) => {
    if (value === undefined || !/^[A-Za-z_$][\w$]*$/.test(name)) return [];
    const isPlain = typeof value === 'string' || typeof value === 'number';
    return ` ${name}={${isPlain ? writeValue(value) : typeof value === 'boolean' ? value : name}}`;
  });
  return `<${/^[A-Z][\w$]*$/.test(element.type.name) ? element.type.name : 'App'}${props.join('')} />`;
}
