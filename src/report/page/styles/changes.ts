import { FONTS } from '../../picture/drawing.js';
import { border, mono, quiet, type Rules } from './css.js';

const tint = (percent: number): string => `color-mix(in srgb, var(--side) ${percent}%, transparent)`;

const pictures: Rules = {
  '.pair': {
    position: 'relative',
    display: 'grid',
    gridTemplateColumns: 'repeat(2, minmax(0, 1fr))',
    gap: '10px',
  },
  figure: { display: 'grid', gridTemplateRows: 'auto 1fr', gridTemplateColumns: 'minmax(0, 1fr)' },
  'figcaption, thead th': {
    paddingBottom: '4px',
    fontSize: '12px',
    fontWeight: 600,
    color: 'var(--side, var(--quiet))',
  },
  '.terminal': { overflowX: 'auto', background: 'var(--background)', border, borderRadius: '8px' },
  svg: { display: 'block', width: '100%', fontFamily: FONTS, fontVariantLigatures: 'none' },
  '.absent': {
    ...quiet,
    display: 'grid',
    placeItems: 'center',
    border: '1px dashed var(--edge)',
    borderRadius: '8px',
  },
  '.tint': { fill: tint(14) },
  '.marks': { fill: 'none', stroke: tint(75), pointerEvents: 'none' },
  'path.gap': { fill: 'var(--edge)', opacity: 0.22 },
  '.further': { position: 'absolute', top: '-3px', right: 0, display: 'flex', gap: '4px' },
  '.further button': {
    padding: '0 8px',
    fontSize: '12px',
    color: 'var(--accent)',
    borderColor: 'currentColor',
  },
  '.margin': { fill: 'var(--side)' },
  '.unmarked :is(.tint, .marks, .margin), .overlaid .absent': { display: 'none' },
  '.overlaid .pair': { gridTemplateColumns: 'minmax(0, 1fr)' },
  '.overlaid figure': { gridArea: '1 / 1' },
  '.overlaid .actual figcaption': { marginLeft: '90px' },
  '.overlaid .expected:has(.terminal) + .actual .terminal': { opacity: 'var(--blend, 85%)' },
  '.overlaid:not(.flipped) .expected figcaption, .overlaid.flipped .actual figcaption': {
    ...quiet,
    fontWeight: 400,
  },
};

const tables: Rules = {
  table: { width: '100%', tableLayout: 'fixed', borderCollapse: 'collapse', textAlign: 'left' },
  caption: { ...quiet, textAlign: 'left', paddingBottom: '8px', fontSize: '12.5px' },
  '.field': { width: '24%' },
  'th, td': { padding: '4px 10px', verticalAlign: 'top', overflowWrap: 'anywhere' },
  'tbody th': { font: mono, fontWeight: 600, background: 'var(--page)', borderBlock: border },
  'tbody th i': { fontWeight: 400, marginRight: '6px' },
  td: { font: mono, whiteSpace: 'pre-wrap', borderBottom: border },
  'td:is(.expected, .actual)': { background: tint(6) },
  'td.gap': { background: 'var(--page)' },
  '.lines td': { paddingBlock: 0, borderBottom: 0, height: '1lh' },
  '.lines td:is(.expected, .actual)': { boxShadow: 'inset 3px 0 var(--side)' },
  mark: { color: 'inherit', background: tint(24), borderRadius: '3px' },
  'mark:empty': { borderLeft: '2px solid var(--side)', borderRadius: 0 },
  '.unmarked mark:not(.found)': { background: 'none', border: 0 },
};

const highlight = 'color-mix(in srgb, #ffd24d 30%, transparent)';

const foldsAndMatches: Rules = {
  'div.fold, .fold td': { padding: '3px 14px', background: 'var(--page)' },
  '.fold button': { padding: '0 8px', font: '12px/1.5 system-ui,sans-serif', color: 'var(--accent)' },
  '.fold button::before': { content: 'attr(aria-label)' },
  'div.fold button': { position: 'sticky', left: '14px' },
  'span.fold': { margin: '0 4px' },
  'mark.found': { background: highlight, outline: '1px solid var(--found)' },
  'rect.found': { fill: highlight, stroke: 'var(--found)', strokeWidth: 1.5 },
};

export const changeRules: Rules = { ...pictures, ...tables, ...foldsAndMatches };
