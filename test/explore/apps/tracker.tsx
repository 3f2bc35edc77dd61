// An issue tracker with one planted fault at a time. With no `fault` it is sound at 40×24 and 80×24.
// Unlike the deploy tool, it has a component for each screen, a reducer, key maps and library components.
import { Spinner } from '@inkjs/ui';
import { Box, Text, useApp, useInput, type Key } from 'ink';
import SelectInput from 'ink-select-input';
import TextInput from 'ink-text-input';
import { createContext, useContext, useEffect, useReducer, useRef, useState, type ReactNode } from 'react';

/** The kind of finding that each fault must cause, and one of the shortest ways to it once the issues have loaded. */
export const faults = {
  'past-the-end': { kind: 'crash', way: `${'down '.repeat(14)}enter` },
  'second-retry': { kind: 'crash', way: 's wait r wait r' },
  'undo-twice': { kind: 'crash', way: 'a u u' },
  'stale-cursor': { kind: 'crash', way: `${'down '.repeat(13)}a enter` },
  'secret-key': { kind: 'crash', way: 'tab ctrl+e' },
  'left-sync': { kind: 'crash', way: 's escape wait' },
  'wide-title': { kind: 'overflow', way: 'n 幅広い文字 enter' },
  'wide-table': { kind: 'overflow', way: 'tab' },
  'signed-out': { kind: 'dead-end', way: 'tab tab 2' },
  'no-theme': { kind: 'blank', way: 'tab tab enter 3 tab tab' },
  estimate: { kind: 'junk-text', way: 'n demo tab demo enter' },
  'same-key': { kind: 'react-warning', way: 'enter c' },
} as const;

type Fault = keyof typeof faults;
type Route = 'loading' | 'tabs' | 'issue' | 'form' | 'saved' | 'sync' | 'theme' | 'signed-out';
type Issue = { id: number; title: string; isClosed: boolean };

interface State {
  route: Route;
  tab: number;
  cursor: number;
  issues: Issue[];
  /** The issue that was archived last, which `u` brings back. */
  archived?: Issue;
  theme: string;
  draft: { title: string; hours: number };
}

type Action = { type: 'set'; values: Partial<State> } | { type: 'archive' | 'undo' | 'toggle' };

const TITLES =
  'Login Search Export Billing Avatars Emails Cache Uploads Locale Backup Themes Alerts Audit Docs';
const TABS = ['Issues', 'Stats', 'Settings'];
const WINDOW = 5;

const initial: State = {
  route: 'loading',
  tab: 0,
  cursor: 0,
  issues: [],
  theme: 'cyan',
  draft: { title: '', hours: 0 },
};

const delay = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
const api = {
  async list(): Promise<Issue[]> {
    await delay(400);
    return TITLES.split(' ').map((title, index) => ({ id: index + 1, title, isClosed: false }));
  },
  async sync(attempt: number): Promise<void> {
    await delay(1000);
    if (attempt < 3) throw new Error('The server is busy');
  },
};

function reduce(state: State, action: Action, fault?: Fault): State {
  const { issues, cursor, archived } = state;
  switch (action.type) {
    case 'set':
      return { ...state, ...action.values };
    case 'toggle':
      return {
        ...state,
        issues: issues.with(cursor, { ...issues[cursor], isClosed: !issues[cursor].isClosed }),
      };
    case 'archive': {
      if (issues.length === 1) return state;
      const last = fault === 'stale-cursor' ? cursor : issues.length - 2;
      return {
        ...state,
        issues: issues.toSpliced(cursor, 1),
        archived: issues[cursor],
        cursor: Math.min(cursor, last),
      };
    }
    case 'undo':
      if (!archived && !(fault === 'undo-twice' && 'archived' in state)) return state;
      return {
        ...state,
        issues: issues.toSpliced(archived!.id - 1, 0, archived!),
        archived: undefined,
      };
  }
}

const Store = createContext<{ state: State; dispatch: (action: Action) => void; fault?: Fault }>(undefined!);

function useStore() {
  const store = useContext(Store);
  return { ...store, set: (values: Partial<State>) => store.dispatch({ type: 'set', values }) };
}

function nameOf(input: string, key: Key): string {
  const named = (['upArrow', 'downArrow', 'return', 'escape', 'tab'] as const).find((name) => key[name]);
  return named ?? (key.ctrl ? `^${input}` : input);
}

function useKeys(bindings: Record<string, () => void>) {
  useInput((input, key) => new Map(Object.entries(bindings)).get(nameOf(input, key))?.());
}

function Layout({ footer, children }: { footer: string; children: ReactNode }) {
  return (
    <Box flexDirection="column">
      <Box borderStyle="single" borderColor={useStore().state.theme} paddingX={1}>
        <Text bold>Tracker 2.1</Text>
      </Box>
      {children}
      <Box marginTop={1}>
        <Text dimColor>{footer}</Text>
      </Box>
    </Box>
  );
}

function Loading() {
  const { set } = useStore();
  useEffect(() => void api.list().then((issues) => set({ issues, route: 'tabs' })), []);
  return (
    <Layout footer="Please wait">
      <Spinner label="Loading issues" />
    </Layout>
  );
}

function Tab({ footer, children }: { footer: string; children: ReactNode }) {
  const { state, set } = useStore();
  const { exit } = useApp();
  useKeys({ tab: () => set({ tab: (state.tab + 1) % TABS.length }), q: () => exit() });
  return (
    <Layout footer={`${footer}tab: switch  q: quit`}>
      <Text>{TABS.map((name, index) => (index === state.tab ? `[${name}]` : ` ${name} `)).join(' ')}</Text>
      {children}
    </Layout>
  );
}

function IssueList() {
  const { state, set, dispatch, fault } = useStore();
  const { issues, cursor } = state;
  const last = issues.length - (fault === 'past-the-end' ? 0 : 1);
  const down = () => set({ cursor: Math.min(last, cursor + 1) });
  const up = () => set({ cursor: Math.max(0, cursor - 1) });
  useKeys({
    downArrow: down,
    j: down,
    upArrow: up,
    k: up,
    return: () => set({ route: 'issue' }),
    n: () => set({ route: 'form' }),
    s: () => set({ route: 'sync' }),
    a: () => dispatch({ type: 'archive' }),
    u: () => dispatch({ type: 'undo' }),
  });
  const top = Math.max(0, cursor - WINDOW + 1);
  return (
    <Tab footer="enter: open  n: new  s: sync  a: archive  u: undo  ">
      {issues.slice(top, top + WINDOW).map((issue, row) => (
        <Text key={issue.id} inverse={top + row === cursor}>
          {top + row === cursor ? '>' : ' '} #{issue.id} {issue.title} {issue.isClosed && '✓'}
        </Text>
      ))}
      <Text>
        {cursor + 1}/{issues.length}
      </Text>
    </Tab>
  );
}

function Stats() {
  const { state, fault } = useStore();
  const closed = state.issues.filter((issue) => issue.isClosed).length;
  const cells = [`Open ${state.issues.length - closed}`, `Closed ${closed}`, 'Team core'];
  useKeys({
    '^e': () => {
      if (fault === 'secret-key') throw new Error('No exporter is set up');
    },
  });
  return (
    <Tab footer="">
      <Box>
        {cells.map((cell) => (
          <Box key={cell} width={fault === 'wide-table' ? 20 : 12} flexShrink={0} borderStyle="round">
            <Text>{cell}</Text>
          </Box>
        ))}
      </Box>
    </Tab>
  );
}

function Settings() {
  const { set } = useStore();
  const items: { label: string; value: Route }[] = [
    { label: 'Change the theme', value: 'theme' },
    { label: 'Sign out', value: 'signed-out' },
  ];
  return (
    <Tab footer="">
      <SelectInput items={items} onSelect={({ value }) => set({ route: value })} />
    </Tab>
  );
}

function Theme() {
  const { set } = useStore();
  useKeys({ escape: () => set({ route: 'tabs' }) });
  return (
    <Layout footer="enter: choose  esc: back">
      <Text>Pick a theme</Text>
      <SelectInput
        items={['cyan', 'green', 'gray'].map((value) => ({ label: value, value }))}
        onSelect={({ value }) => set({ theme: value, route: 'tabs' })}
      />
    </Layout>
  );
}

function SignedOut() {
  const { set, state, fault } = useStore();
  const isLocked = fault === 'signed-out';
  useKeys(isLocked ? {} : { l: () => set({ ...initial, theme: state.theme }) });
  return (
    <Layout footer={isLocked ? 'Goodbye' : 'Press l to log in'}>
      <Text>You are signed out</Text>
    </Layout>
  );
}

function IssuePage() {
  const { state, set, dispatch, fault } = useStore();
  const { id, title, isClosed } = state.issues[state.cursor];
  const toggle = () => dispatch({ type: 'toggle' });
  const labels = isClosed && fault === 'same-key' ? ['bug', 'bug'] : ['bug', 'ui'];
  useKeys({
    escape: () => set({ route: 'tabs' }),
    c: toggle,
    w: () => set({ route: 'sync' }),
  });
  return (
    <Layout footer="c: close or reopen  w: watch  esc: back">
      <Text>Details</Text>
      <Text>
        #{id} {title} is {isClosed ? 'closed' : 'open'}
      </Text>
      <Box gap={1}>
        {labels.map((label) => (
          <Text key={label}>{label}</Text>
        ))}
      </Box>
    </Layout>
  );
}

function Form() {
  const { set, fault } = useStore();
  const [field, setField] = useState<'title' | 'hours'>('title');
  const [title, setTitle] = useState('');
  const [hours, setHours] = useState('');
  const [problem, setProblem] = useState('');
  useKeys({
    escape: () => set({ route: 'tabs' }),
    tab: () => setField(field === 'title' ? 'hours' : 'title'),
  });
  const save = () => {
    if (!title.trim()) setProblem('A title is needed');
    else if (Number.isNaN(Number(hours)) && fault !== 'estimate') setProblem('Hours must be a number');
    else set({ draft: { title, hours: Number(hours) }, route: 'saved' });
  };
  return (
    <Layout footer="tab: next field  enter: save  esc: cancel">
      <Text>New issue</Text>
      <Text>
        Title: <TextInput value={title} onChange={setTitle} onSubmit={save} focus={field === 'title'} />
      </Text>
      <Text>
        Hours: <TextInput value={hours} onChange={setHours} onSubmit={save} focus={field === 'hours'} />
      </Text>
      {problem !== '' && <Text color="red">{problem}</Text>}
    </Layout>
  );
}

function Saved() {
  const { state, set, fault } = useStore();
  const { title, hours } = state.draft;
  useInput(() => set({ route: 'tabs', draft: initial.draft }));
  // The fault takes a character for one column wide.
  const box = fault === 'wide-title' ? { width: title.slice(0, 30).length + 2, height: 3 } : {};
  return (
    <Layout footer="Press any key">
      <Text>Sent for triage</Text>
      <Box borderStyle="round" {...box}>
        <Text>{title.slice(0, 30)}</Text>
      </Box>
      <Text>About {hours} hours</Text>
    </Layout>
  );
}

function useSync(fault?: Fault) {
  const [attempt, setAttempt] = useState(1);
  const [outcome, setOutcome] = useState<'busy' | 'failed' | 'done'>('busy');
  const request = useRef<{ waits: number[] }>(undefined);
  useEffect(() => {
    request.current = { waits: fault === 'second-retry' ? [0, 1] : [0, 1, 2] };
    request.current.waits[attempt - 1].toFixed();
    api.sync(attempt).then(
      () => setOutcome('done'),
      () => {
        if (fault === 'left-sync') request.current!.waits.pop();
        setOutcome('failed');
      },
    );
    return () => (request.current = undefined);
  }, [attempt]);
  const retry = () => {
    setOutcome('busy');
    setAttempt(attempt + 1);
  };
  return { outcome, retry };
}

function Sync() {
  const { set, fault } = useStore();
  const { outcome, retry } = useSync(fault);
  useKeys({ escape: () => set({ route: 'tabs' }), ...(outcome === 'failed' && { r: retry }) });
  return (
    <Layout footer={outcome === 'failed' ? 'r: retry  esc: back' : 'esc: back'}>
      {outcome === 'busy' && <Spinner label="Syncing" />}
      {outcome === 'failed' && <Text color="red">Could not sync</Text>}
      {outcome === 'done' && <Text color="green">Up to date</Text>}
    </Layout>
  );
}

const TAB_PAGES = [IssueList, Stats, Settings];
const PAGES = {
  loading: Loading,
  issue: IssuePage,
  form: Form,
  saved: Saved,
  sync: Sync,
  theme: Theme,
  'signed-out': SignedOut,
};

export function Tracker({ fault }: { fault?: Fault }) {
  const [state, dispatch] = useReducer(
    (before: State, action: Action) => reduce(before, action, fault),
    initial,
  );
  const Page = state.route === 'tabs' ? TAB_PAGES[state.tab] : PAGES[state.route];
  // The fault shows two screens after its cause.
  if (fault === 'no-theme' && state.theme === 'gray' && Page === Stats) return <Nothing />;
  return (
    <Store.Provider value={{ state, dispatch, fault }}>
      <Page />
    </Store.Provider>
  );
}

function Nothing() {
  useKeys({});
  return null;
}
