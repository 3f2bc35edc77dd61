import { pagePalettes } from '../../../screen/color/palettes.js';
import { border, mono, quiet, type Rules, toCss } from './css.js';
import { changeRules } from './changes.js';
import { mapRules } from './map.js';

const palettes = pagePalettes();

/** Each colour in the light theme, then in the dark one. */
const colors: Record<string, [string, string]> = {
  page: ['#f2f3f6', '#0b0d11'],
  card: ['#ffffff', '#191d25'],
  line: ['#d9dde4', '#2c323d'],
  edge: ['#858e9c', '#6b7585'],
  text: ['#1d222b', '#e4e7ec'],
  quiet: ['#59626f', '#9fa8b6'],
  accent: ['#4338ca', '#a9b1ff'],
  chosen: ['#e9e9fc', '#272b4d'],
  expected: ['#b91c2c', '#ff8d8d'],
  actual: ['#126b36', '#63d68a'],
  changed: ['#8a5200', '#f2bd5b'],
  found: ['#b77900', '#ffd24d'],
  background: [palettes.light.background, palettes.dark.background],
};

const ellipsis = { overflow: 'hidden', textOverflow: 'ellipsis' };
const row = (gap: string): Rules[string] => ({ display: 'flex', alignItems: 'center', gap });
const card = (borderRadius: string): Rules[string] => ({ background: 'var(--card)', border, borderRadius });

const base: Rules = {
  ':root': {
    ...Object.fromEntries(
      Object.entries(colors).map(([name, pair]) => [`--${name}`, `light-dark(${pair.join()})`]),
    ),
    '--bar': '52px',
    colorScheme: 'light dark',
    scrollPaddingBlock: 'calc(var(--bar) + 16px) 48px',
  },
  '[data-theme=light]': { colorScheme: 'light' },
  '[data-theme=dark]': { colorScheme: 'dark' },
  '*': { boxSizing: 'border-box', margin: 0 },
  '[hidden]': { display: 'none !important' },
  ':focus-visible': { outline: '2px solid var(--accent)', outlineOffset: '1px' },
  body: { font: '14px/1.45 system-ui,sans-serif', color: 'var(--text)', background: 'var(--page)' },
  'code, pre, kbd': { font: mono },
  'i, em': { fontStyle: 'normal' },
  'button, #filter': { ...card('6px'), font: 'inherit', color: 'inherit', padding: '4px 11px' },
  button: { cursor: 'pointer', whiteSpace: 'nowrap' },
  'button:hover, #filter': { borderColor: 'var(--edge)' },
  'button[aria-pressed=true]': { background: 'var(--chosen)', borderColor: 'var(--accent)' },
  '.expected': { '--side': 'var(--expected)' },
  '.actual': { '--side': 'var(--actual)' },
};

const frame: Rules = {
  header: {
    ...row('8px'),
    position: 'sticky',
    top: 0,
    zIndex: 2,
    minHeight: 'var(--bar)',
    padding: '8px 16px',
    background: 'var(--card)',
    borderBottom: border,
    whiteSpace: 'nowrap',
  },
  h1: { fontSize: '16px', fontWeight: 400, marginRight: '8px' },
  'h1 b': { color: 'var(--accent)' },
  '#summary, #status, #blend': quiet,
  '#status:not(:empty)::before': { content: '"· "' },
  '#filter': { marginLeft: 'auto', width: '280px', minWidth: '100px', background: 'var(--page)' },
  '#filter::placeholder': quiet,
  '#blend': { ...row('6px'), padding: '0 8px', accentColor: 'var(--accent)' },
  nav: {
    position: 'fixed',
    inset: 'var(--bar) auto 0 0',
    width: '248px',
    display: 'flex',
    flexDirection: 'column',
    borderRight: border,
    fontSize: '13px',
  },
  'nav > div': { flex: 1, overflowY: 'auto', padding: '4px 8px 12px' },
  'nav p, nav a': { ...ellipsis, display: 'block', padding: '4px 8px', whiteSpace: 'nowrap' },
  'nav p': { ...quiet, marginTop: '10px', fontSize: '12px', fontWeight: 600 },
  'nav a': { color: 'inherit', textDecoration: 'none', borderRadius: '6px' },
  'nav a:hover': { background: 'var(--card)' },
  'nav a[aria-current]': { background: 'var(--chosen)', color: 'var(--accent)' },
  'nav dl': {
    ...quiet,
    display: 'grid',
    gridTemplateColumns: '56px 1fr',
    gap: '3px 0',
    padding: '12px 16px',
    borderTop: border,
    fontSize: '12px',
  },
  kbd: {
    ...card('4px'),
    display: 'inline-block',
    minWidth: '20px',
    padding: '0 3px',
    marginRight: '3px',
    textAlign: 'center',
    fontSize: '11px',
  },
  main: {
    marginLeft: '248px',
    padding: '16px',
    display: 'grid',
    gap: '16px',
    gridTemplateColumns: 'minmax(0, 1fr)',
  },
  // The last card can then come to the top too. Lower down, the cards above it would push it out as they are laid out.
  'main:has(article + article)': { paddingBottom: 'calc(100vh - 240px)' },
  '.gallery main': { gridTemplateColumns: 'repeat(auto-fill, minmax(min(520px, 100%), 1fr))' },
  '#nothing': { ...quiet, padding: '48px', textAlign: 'center', gridColumn: '1 / -1' },
};

const entry: Rules = {
  // The browser lays out only the entries in view, which keeps hundreds of them quick.
  article: {
    ...card('10px'),
    contentVisibility: 'auto',
    containIntrinsicHeight: 'auto 320px',
    padding: '12px 14px 14px',
  },
  'article:focus-visible': { outlineOffset: '-2px' },
  'article[aria-current]': { borderColor: 'var(--accent)' },
  ':is(article, .part, .board) > * + *, .others > .part': { marginTop: '10px' },
  '.heading': {
    display: 'flex',
    flexWrap: 'wrap',
    alignItems: 'baseline',
    gap: '2px 10px',
    overflowWrap: 'anywhere',
  },
  h2: { fontSize: '15px', fontWeight: 600 },
  h3: { font: mono, fontWeight: 600 },
  '.part': { paddingTop: '8px', borderTop: border },
  '.part pre': { whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' },
  '.others > summary': { ...quiet, cursor: 'pointer' },
  '.note': quiet,
  '.heading p': { ...quiet, marginLeft: 'auto', fontSize: '12.5px' },
  '.gallery article:not(:has(.steps))': { display: 'grid', gridTemplate: 'auto 1fr / minmax(0, 1fr)' },
  '.gallery .heading p': { flexBasis: '100%' },
  '.tag': {
    padding: '1px 8px',
    borderRadius: '10px',
    fontSize: '12px',
    color: 'var(--accent)',
    background: 'var(--chosen)',
  },
  '.steps': {
    display: 'flex',
    flexWrap: 'wrap',
    gap: '4px',
    maxHeight: '132px',
    overflowY: 'auto',
    padding: '3px',
    marginInline: '-3px',
  },
  '.steps button': { ...ellipsis, padding: '2px 8px', fontSize: '12.5px', maxWidth: '100%' },
  '.steps i, table i': quiet,
  '.steps em': { color: 'var(--changed)', fontWeight: 600 },
  '.steps .added': { color: 'var(--actual)' },
  '.steps .removed': { color: 'var(--expected)' },
  '.steps .renamed': { ...quiet, fontWeight: 400 },
  '.steps .match': { boxShadow: '0 0 0 2px var(--found)' },
  '.spelling': {
    padding: '8px 12px',
    borderLeft: '3px solid var(--accent)',
    background: 'var(--page)',
    borderRadius: '0 6px 6px 0',
  },
  '.spelling pre': { overflow: 'auto', maxHeight: '240px', whiteSpace: 'pre' },
  '.command': row('10px'),
  '.command span': { ...quiet, fontSize: '12.5px', whiteSpace: 'nowrap' },
  '.command code': {
    flex: 1,
    padding: '5px 10px',
    borderRadius: '6px',
    background: 'var(--page)',
    whiteSpace: 'pre-wrap',
    overflowWrap: 'anywhere',
    userSelect: 'all',
  },
  'main > .command': { padding: '0 15px' },
  'main > .command code': { background: 'var(--card)' },
  '.filtered main > .command': { display: 'none' },
  '.copy': { minWidth: '76px', fontSize: '13px' },
};

const narrow: Rules = {
  header: { position: 'static', flexWrap: 'wrap' },
  ':root': { '--bar': '0px' },
  nav: { display: 'none' },
  main: { marginLeft: 0, padding: '10px' },
  '.pair': { gridTemplateColumns: 'minmax(0, 1fr)' },
};

export const stylesheet = `${[base, frame, entry, changeRules, mapRules].map(toCss).join('')}@media (max-width:1000px){${toCss(narrow)}}`;
