import * as ui from '@inkjs/ui';
import { Box, Newline, Spacer, Static, Text, Transform } from 'ink';
import Link from 'ink-link';
import { renderScreen, renderSnapshot } from 'inkproof';
import { createSandbox } from 'inkproof/process';
import { describe, expect, test } from 'vitest';
import { createWizardStore } from '../../../examples/wizard/src/store.js';
import { Wizard } from '../../../examples/wizard/src/Wizard.js';
import { flows } from '../../../examples/wizard/test/flows.js';

const themes = ['dark', 'light'] as const;
const sentence = 'The quick brown fox jumps over the lazy dog, and then it does so again. '.repeat(3).trim();
const options = Array.from({ length: 12 }, (_, index) => ({
  label: `Option ${index}`,
  value: String(index),
}));
const variants = ['info', 'success', 'warning', 'error'] as const;

const components = {
  Alert: variants.map((variant) => (
    <ui.Alert key={variant} variant={variant} title={variant}>
      {variant === 'error' ? sentence : 'Something happened'}
    </ui.Alert>
  )),
  Badge: [undefined, 'green', 'red', 'yellow', 'blue'].map((color) => (
    <ui.Badge key={String(color)} color={color}>
      label
    </ui.Badge>
  )),
  ConfirmInput: <ui.ConfirmInput onConfirm={() => {}} onCancel={() => {}} />,
  EmailInput: <ui.EmailInput placeholder="Your address" />,
  MultiSelect: <ui.MultiSelect options={options} />,
  OrderedList: (
    <ui.OrderedList>
      <ui.OrderedList.Item>
        <Text>{sentence}</Text>
        <ui.OrderedList>
          <ui.OrderedList.Item>
            <Text>Inner</Text>
          </ui.OrderedList.Item>
        </ui.OrderedList>
      </ui.OrderedList.Item>
    </ui.OrderedList>
  ),
  PasswordInput: <ui.PasswordInput placeholder="Your password" />,
  ProgressBar: [0, 33, 100].map((value) => <ui.ProgressBar key={value} value={value} />),
  Select: <ui.Select options={options} highlightText="tion" />,
  Spinner: <ui.Spinner label="Loading" />,
  StatusMessage: variants.map((variant) => (
    <ui.StatusMessage key={variant} variant={variant}>
      {sentence}
    </ui.StatusMessage>
  )),
  TextInput: <ui.TextInput placeholder="Your name" suggestions={['ada@example']} />,
  UnorderedList: (
    <ui.UnorderedList>
      <ui.UnorderedList.Item>
        <Text>{sentence}</Text>
      </ui.UnorderedList.Item>
    </ui.UnorderedList>
  ),
};

describe.each(themes)('at 80×24 on a %s terminal', (theme) => {
  test.each(Object.keys(components))("@inkjs/ui's %s fits and is readable", async (name) => {
    const screen = await renderScreen(components[name], { theme, allow: ['unread-key'] });
    for (const keys of [['a', 'd'], ['a', '@'], ['space'], Array<string>(7).fill('down'), ['enter']]) {
      expect(screen).toFit();
      expect(screen).toBeReadable();
      await screen.press(...keys);
    }
  });

  test.each([
    ...Object.keys(flows).map((name) => [name, {}] as const),
    ['defaults', { 'index.html': 'in the way' }] as const,
  ])("the wizard's %s flow fits and is readable, in a folder with %j", async (name, files) => {
    const store = createWizardStore();
    store.setState({ cwd: createSandbox({ files }).cwd });
    const screen = await renderScreen(<Wizard store={store} />, { theme, allow: ['failed-exit'] });
    await flows[name](screen, () => {
      expect(screen).toFit();
      expect(screen).toBeReadable();
    });
  });
});

test('every component of @inkjs/ui is tried', () => {
  const exported = Object.keys(ui).filter((name) => /^[A-Z]/.test(name) && !name.startsWith('Theme'));
  expect(Object.keys(components)).toEqual(exported.sort());
});

const panel = (
  <Box borderStyle="round" flexDirection="column" width={40}>
    <Text>{sentence}</Text>
  </Box>
);

const layouts = {
  'a full-screen app with a header, two panes and a status bar': (
    <Box height={23} flexDirection="column">
      <Text inverse> Mail </Text>
      <Box flexGrow={1}>
        <Box width="30%" borderStyle="single" flexDirection="column" overflow="hidden">
          <Text>Inbox</Text>
          <Text wrap="truncate">{sentence}</Text>
        </Box>
        <Box width="70%" borderStyle="single" paddingX={1}>
          <Text>{sentence}</Text>
        </Box>
      </Box>
      <Box>
        <Text>3 unread</Text>
        <Spacer />
        <Text>q quit</Text>
      </Box>
    </Box>
  ),
  'a table whose cells are truncated in each way': (
    <Box>
      {(['truncate', 'truncate-start', 'truncate-middle'] as const).map((wrap) => (
        <Box key={wrap} width="25%" flexDirection="column">
          <Text wrap={wrap}>{sentence}</Text>
          <Text wrap={wrap}>{'日本語'.repeat(20)}</Text>
        </Box>
      ))}
    </Box>
  ),
  'truncated texts that share a row in fractions of a cell': (
    <Box width={41}>
      <Text wrap="truncate-middle">{sentence}</Text>
      <Text wrap="truncate">{sentence}</Text>
    </Box>
  ),
  'cells that share their borders': (
    <Box>
      {[0, 1, 2].map((index) => (
        <Box key={index} borderStyle="single" marginLeft={index && -1}>
          <Text>cell {index}</Text>
        </Box>
      ))}
    </Box>
  ),
  'a title that is placed absolutely in a border': (
    <Box>
      {panel}
      <Box position="absolute" marginLeft={2}>
        <Text> Title </Text>
      </Box>
    </Box>
  ),
  'a title that a negative margin pulls into a border': (
    <Box borderStyle="round" flexDirection="column">
      <Box marginTop={-1} marginLeft={1}>
        <Text> Title </Text>
      </Box>
      <Text>body</Text>
    </Box>
  ),
  'a dialog over text': (
    <Box>
      {panel}
      <Box position="absolute" marginTop={1} marginLeft={5} borderStyle="double" paddingX={1}>
        <Text>Really quit?</Text>
      </Box>
    </Box>
  ),
  'a rule that is cut to its box': (
    <Box height={1} overflow="hidden">
      <Text>{'─'.repeat(300)}</Text>
    </Box>
  ),
  'text that is not displayed': (
    <Box height={1} flexDirection="column">
      <Text>shown</Text>
      <Box display="none">{panel}</Box>
    </Box>
  ),
  'blank rows and spaces that are cut off': (
    <Box height={1} width={6} overflow="hidden">
      <Text>
        {'padded'.padEnd(20)}
        <Newline count={2} />
      </Text>
    </Box>
  ),
  'wide and joined characters beside each other': (
    <Box borderStyle="single">
      {['日本語', '⚠️', '✔', '👩‍💻', '🇯🇵', '1️⃣', 'e\u0301', 'กำลัง', 'नमस्ते', '한글', 'end'].map((text) => (
        <Text key={text}>{text}</Text>
      ))}
    </Box>
  ),
  'links and transforms that keep their width': (
    <Box>
      <Link url="https://example.com/a/long/address" fallback={false}>
        <Text>docs</Text>
      </Link>
      <Transform transform={(row) => row.toUpperCase()}>
        <Text>loud</Text>
      </Transform>
      <Text>end</Text>
    </Box>
  ),
  'tags that wrap on to more rows': (
    <Box flexWrap="wrap" columnGap={1}>
      {options.map(({ label }) => (
        <Box key={label} borderStyle="round">
          <Text>{label}</Text>
        </Box>
      ))}
    </Box>
  ),
  'a long log of <Static> panels': (
    <>
      <Static items={options}>{({ value }) => <Box key={value}>{panel}</Box>}</Static>
      <Text>working</Text>
    </>
  ),
};

test.each(Object.keys(layouts))('%s is no fault', (name) => {
  expect(renderSnapshot(layouts[name])).toFit();
});
