import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chooseArrows } from '../../../src/report/map/arrows.js';
import { compareMaps } from '../../../src/report/map/comparison.js';
import { layOut } from '../../../src/report/map/layout.js';
import { menus, screen } from './outlines.js';

const overlap = (a, b) =>
  Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x) > 0.01 &&
  Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y) > 0.01;
/** A box around the stretch between two points, which holds its curve too. */
const around = (a, b) => ({
  x: Math.min(a.x, b.x) - 0.004,
  y: Math.min(a.y, b.y) - 0.004,
  width: Math.abs(a.x - b.x) || 0.02,
  height: Math.abs(a.y - b.y) || 0.02,
});

test('in any map, no screen or label covers another, and no arrow passes behind one', () => {
  const size = (width, height) =>
    fc.record({ width: fc.integer({ min: 30, max: width }), height: fc.integer({ min: 26, max: height }) });
  const app = fc.array(
    fc.record({ box: size(1100, 500), label: size(220, 48), to: fc.array(fc.nat(), { maxLength: 4 }) }),
    { minLength: 1, maxLength: 12 },
  );
  fc.assert(
    fc.property(app, (parts) => {
      const screens = parts.map(({ to }, at) =>
        screen(`${at}`, Object.fromEntries(to.map((each) => [each % parts.length, 'x']))),
      );
      const arrows = chooseArrows(compareMaps(screens, screens));
      const { boxes, links, width, height } = layOut(
        parts.map(({ box }) => box),
        arrows.map((arrow) => ({ ...arrow, label: parts[arrow.far].label })),
      );
      const all = [...boxes, ...links.map(({ label }) => label)];
      expect(all.filter((a) => all.some((b) => a !== b && overlap(a, b)))).toEqual([]);
      const corners = all.flatMap((box) => [box, { x: box.x + box.width, y: box.y + box.height }]);
      const points = [...corners, ...links.flatMap((link) => link.points)];
      expect(points.filter(({ x, y }) => !(x >= 0 && x <= width && y >= 0 && y <= height))).toEqual([]);
      for (const { label, points: path } of links) {
        const stretches = path.slice(1).map((point, at) => around(path[at], point));
        expect(all.filter((box) => box !== label && stretches.some((each) => overlap(each, box)))).toEqual(
          [],
        );
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('a long menu is laid out sideways, with no arrows back to it', () => {
  const screens = menus(20, 19);
  const arrows = chooseArrows(compareMaps(screens, screens));
  expect(arrows.map(({ near, isBack }) => [near, isBack])).toEqual(Array(19).fill([0, false]));
  const { isSideways, width } = layOut(
    screens.map(() => ({ width: 400, height: 150 })),
    arrows.map((arrow) => ({ ...arrow, label: { width: 60, height: 26 } })),
  );
  expect([isSideways, width]).toEqual([true, 1086]);
});
