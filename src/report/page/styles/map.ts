import { border, mono, type Rules } from './css.js';

const tallest = 'max(360px, 100vh - 190px)';

/** `--mark` is the colour of a part's change or finding. */
export const mapRules: Rules = {
  '.gallery article:has(.map)': { gridColumn: '1 / -1' },
  '.map': { display: 'grid', gap: '8px', gridTemplateColumns: 'minmax(0, 1fr)', alignContent: 'start' },
  '.map .added': { '--mark': 'var(--actual)' },
  '.map .changed': { '--mark': 'var(--changed)' },
  '.map :is(.removed, .fault, .faulty)': { '--mark': 'var(--expected)' },

  '.graph': { position: 'relative' },
  '.whole': { position: 'absolute', top: '8px', right: '22px', fontSize: '13px' },
  '.view': { maxHeight: tallest, overflow: 'auto', background: 'var(--page)', border, borderRadius: '8px' },
  // As a picture does, the graph shrinks to fit until its text would be too small.
  '.view svg': { width: 'clamp(var(--width) * 0.6, 100%, var(--width) * 0.8)', margin: 'auto' },
  '.whole[aria-pressed=true] + .view svg': {
    width: 'min(100%, var(--width) * 0.8)',
    maxHeight: `calc(${tallest} - 2px)`,
  },
  '.screen': { cursor: 'pointer' },
  '.whole[aria-pressed=true] + .view .screen': { cursor: 'zoom-in' },
  '.screen .body': { fill: 'color-mix(in srgb, var(--mark, var(--edge)) 12%, var(--card))' },
  '.screen .glass': { fill: 'var(--background)' },
  '.screen .rim': { fill: 'none', stroke: 'var(--mark, var(--edge))', vectorEffect: 'non-scaling-stroke' },
  '.screen:is(.added, .removed, .changed, .faulty, :hover) .rim': { strokeWidth: 2 },
  '.screen.match .rim': { stroke: 'var(--accent)', strokeWidth: 4 },
  '.screen.removed .rim, .arrow.removed .line': { strokeDasharray: '7 5' },
  '.screen > text, .label text': { fill: 'var(--quiet)', whiteSpace: 'pre' },
  '.screen > .name, .label text': { fill: 'var(--text)' },
  '.screen > :is(.name, .fault)': { fontWeight: 700 },
  '.map text:is(.added, .removed, .fault, .badge)': { fill: 'var(--mark, var(--accent))' },
  '.arrow': { fill: 'var(--ink)', '--ink': 'var(--mark, var(--quiet))' },
  '.arrow.back': { '--ink': 'var(--mark, var(--edge))' },
  '.arrow .line': {
    fill: 'none',
    stroke: 'var(--ink)',
    strokeWidth: 1.4,
    vectorEffect: 'non-scaling-stroke',
  },
  '.arrow.back .line': { strokeWidth: 1 },
  '.arrow:is(.added, .removed, .changed) .line': { strokeWidth: 2 },
  '.label rect': { fill: 'var(--card)', stroke: 'var(--mark, var(--edge))' },

  '.map summary': { cursor: 'pointer', overflowWrap: 'anywhere' },
  '.listed': { padding: '2px 0 2px 10px', borderLeft: '3px solid var(--mark, var(--line))' },
  '.listed:has(summary .fault)': { borderColor: 'var(--expected)' },
  '.listed.match > summary': { background: 'var(--chosen)' },
  '.others .listed, .listed > :not(summary)': { marginTop: '6px' },
  '.listed summary span': { marginLeft: '4px', fontSize: '12.5px', color: 'var(--mark, var(--accent))' },
  '.listed ul': { padding: 0, listStyle: 'none', font: mono, overflowWrap: 'anywhere' },
  '.listed li:is(.added, .removed, .fault)': { color: 'var(--mark)' },
};
