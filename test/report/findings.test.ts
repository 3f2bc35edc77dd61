import { expect, test } from 'vitest';
import { formatReports } from '../../src/report/findings/formats.js';

const failed = {
  title: 'app.contract.yaml › run.ndjson',
  summary: '1 violation.',
  findings: [
    {
      rule: 'schema/required',
      severity: 'error',
      file: 'run.ndjson',
      line: 14,
      event: 'file_written',
      message: 'path is missing.',
      count: 3,
    },
    {
      rule: 'coverage/event',
      severity: 'warning',
      file: 'app.contract.yaml',
      line: 9,
      column: 3,
      message: 'Not covered.',
    },
  ],
};
const passed = { title: 'app.contract.yaml › quiet', summary: '2 events hold.', findings: [] };
const awkward = {
  title: '::error::a',
  summary: '##[error]',
  findings: [
    {
      rule: 'r',
      severity: 'error',
      file: 'a,b:c',
      line: 1,
      message: '<b>&"|*x*\x1b[0m 100%\n::stop-commands::x',
    },
  ],
};

test('text shows each finding under its place', () => {
  expect(formatReports([failed, passed], 'text')).toBe(`app.contract.yaml › run.ndjson

  line 14  file_written  schema/required
           path is missing. (3 times; this is the first)

  app.contract.yaml:9  coverage/event  (warning)
    Not covered.

1 violation.

app.contract.yaml › quiet
  2 events hold.
`);
});

test('json lists all findings, and a verdict for each report', () => {
  expect(JSON.parse(formatReports([failed, passed], 'json'))).toMatchObject({
    ok: false,
    findings: [
      { rule: 'schema/required', line: 14, report: 'app.contract.yaml › run.ndjson' },
      { rule: 'coverage/event' },
    ],
    reports: [{ ok: false }, { ok: true, summary: '2 events hold.' }],
  });
});

test('github annotates the line', () => {
  expect(formatReports([failed], 'github').split('\n')).toEqual([
    '::error file=run.ndjson,line=14,title=schema/required in file_written::path is missing. (3 times; this is the first)%0Aapp.contract.yaml › run.ndjson%0A1 violation.',
    '::warning file=app.contract.yaml,line=9,col=3,title=coverage/event::Not covered.%0Aapp.contract.yaml › run.ndjson',
    'inkproof: app.contract.yaml › run.ndjson: 1 violation.',
    '',
  ]);
});

test('junit has one case for each report, and only errors fail it', () => {
  const xml = formatReports([failed, passed], 'junit');
  expect(xml).toContain('<testsuite name="inkproof" tests="2" failures="1" errors="0">');
  expect(xml.match(/<(testcase|failure|system-out)/g)).toEqual([
    '<testcase',
    '<failure',
    '<system-out',
    '<testcase',
  ]);
});

test('a character that reverses the text after it is spelled out', () => {
  const findings = [{ rule: 'r', severity: 'error', message: 'a\u202eb\u2066c' }];
  expect(formatReports([{ ...passed, findings }], 'text')).toContain(String.raw`a\u202eb\u2066c`);
});

test('markdown has a row for each finding', () => {
  expect(formatReports([failed], 'markdown')).toContain(
    '| error | line 14 | file_written | schema/required | path is missing. (3 times; this is the first) |',
  );
});

test.each([
  ['text', '*x*\\u001b[0m'],
  [
    'github',
    '::error file=a%2Cb%3Ac,line=1,title=r::<b>&"|*x*\\u001b[0m 100%25%0A::stop-commands::x%0A::error::a%0A##[error]\ninkproof: ::error::a: ## [error]\n',
  ],
  ['junit', '&lt;b&gt;&amp;&quot;|*x*\\u001b[0m'],
  ['markdown', '| \\<b\\>\\&"\\|\\*x\\*\\\\u001b\\[0m 100%<br>::stop-commands::x |'],
])("a stream's text stays text in %s", (format, expected) => {
  expect(formatReports([awkward], format)).toContain(expected);
});
