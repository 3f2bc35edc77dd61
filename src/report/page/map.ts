import { counted } from '../../messages/plural.js';
import type { OutlineScreen } from '../../screen/formats/outline.js';
import { badgesOf, compareMaps, countFindings, type MapScreen, notesOf, readMap } from '../map/comparison.js';
import { drawGraph, MOST_ARROWS, MOST_SCREENS } from '../map/graph.js';
import { type Markup, markup } from '../markup.js';
import { plainCells } from '../picture/cells.js';
import { frameChange } from './frame-change.js';
import { picture } from './picture.js';
import type { Drawn } from './shell.js';

/** An outline with its findings marked. Any other text gives `undefined`. */
export function mapEntry(text: string): Drawn | undefined {
  const outline = readMap(text);
  return outline && describe(outline);
}

/** What has changed in an outline. It is `undefined` if a side is no outline, or a map would not show the difference. */
export function mapChange(expected: string | undefined, actual: string | undefined): Drawn | undefined {
  const after = actual === undefined ? [] : readMap(actual);
  if (!after) return undefined;
  if (expected === undefined) return { ...describe(after), tag: 'new' };
  const before = readMap(expected);
  const screens = before ? compareMaps(before, after) : [];
  const counts = ['added', 'removed', 'changed'].flatMap((word) => {
    const { length } = screens.filter(({ status }) => status === word);
    return length > 0 ? `${counted(length, 'screen')} ${word}` : [];
  });
  return counts.length > 0 ? { tag: counts.join(', '), body: drawMap(screens) } : undefined;
}

function describe(outline: OutlineScreen[]): Drawn {
  const screens = compareMaps(outline, outline);
  const findings = screens.reduce((sum, screen) => sum + countFindings(screen), 0);
  return {
    tag: counted(screens.length, 'screen') + (findings > 0 ? `, ${counted(findings, 'finding')}` : ''),
    body: screens.length > 0 ? drawMap(screens) : markup`<p>The app showed no screen.</p>`,
  };
}

/** The graph, and under it each screen in full. Those that are marked are open, so that nobody has to look for a change. */
function drawMap(screens: readonly MapScreen[]): Markup {
  const graph = drawGraph(screens);
  const listed = screens.map((screen, index) => {
    const isMarked = screen.status !== undefined || screen.findings.length > 0;
    return { isMarked, section: listScreen(screen, index, isMarked) };
  });
  const [marked, others] = [listed.filter((each) => each.isMarked), listed.filter((each) => !each.isMarked)];
  const top = graph
    ? markup`<div class="graph"><button type="button" class="whole" aria-pressed="false">Whole map</button><div class="view" tabindex="0">${graph}</div></div>`
    : markup`<p>This map is shown as a list, since it has over ${MOST_SCREENS} screens or ${MOST_ARROWS} arrows.</p>`;
  const rest = markup`<details class="others"${!graph && markup` open`}>
    <summary>${marked.length > 0 ? counted(others.length, 'other screen') : 'Each screen in full'}</summary>
    ${others.map(({ section }) => section)}</details>`;
  return markup`<div class="map">${top}${marked.map(({ section }) => section)}${others.length > 0 && rest}</div>`;
}

function listScreen(screen: MapScreen, index: number, isOpen: boolean): Markup {
  const { name, status, frame, storedFrame, routes } = screen;
  const [badges, findings] = [badgesOf(screen), countFindings(screen)];
  const notes = notesOf(screen, routes).map(({ text, look }) => markup`<li class="${look}">${text}</li>`);
  return markup`<details class="listed ${status}" data-screen="${index}"${isOpen && markup` open`}>
    <summary><b>${name}</b> <span class="badge">${badges}</span> ${findings > 0 && markup`<span class="fault">${counted(findings, 'finding')}</span>`}</summary>
    ${storedFrame === undefined ? drawFrame(frame) : frameChange(storedFrame, frame).body}
    ${notes.length > 0 && markup`<ul>${notes}</ul>`}</details>`;
}

function drawFrame(frame: string): Markup {
  return picture(frame.split('\n').map(plainCells));
}
