/** A cell's size in pixels. Monospace fonts are 0.6 em wide, so this suits 15px. */
export const CELL = { width: 9, height: 19 };

/** Path data for a character. A font's own glyphs would leave gaps between rows. */
export interface Shape {
  fill: string;
  /** Painted over `fill` in the background's colour: the gap in a double line. */
  gap?: string;
  opacity?: number;
}

export function hasShape(character: string): boolean {
  return arms.has(character) || blocks.has(character) || corners.has(character);
}

/** Whether a row of these looks like one of them, stretched. */
export function stretches(character: string): boolean {
  return '─━═▀▁▂▃▄▅▆▇█▔░▒▓'.includes(character);
}

/** `x`, `y` and `width` are in pixels. */
export function shapeOf(character: string, x: number, y: number, width: number): Shape {
  const corner = corners.get(character);
  if (corner) return { fill: roundCorner(x + CELL.width / 2, y + CELL.height / 2, ...corner) };
  const weights = arms.get(character);
  if (weights) {
    const draw = (thickness: number[]): string =>
      lines(
        x,
        y,
        width,
        Array.from(weights, (weight) => thickness[Number(weight)]!),
      );
    return { fill: draw([0, 1, 3, 5]), ...(weights.includes('3') && { gap: draw([0, -1, -1, 3]) }) };
  }
  const [across, down] = [width / 8, CELL.height / 8];
  const fill = blocks
    .get(character)!
    .map(([left, top, wide, high]) =>
      rectangle(x + left * across, y + top * down, wide * across, high * down),
    );
  return { fill: fill.join(''), opacity: ('░▒▓'.indexOf(character) + 1) / 4 || undefined };
}

export function rectangle(x: number, y: number, width: number, height: number): string {
  return `M${x} ${y}h${width}v${height}h${-width}z`;
}

/** Each character's arms, in the order up, right, down, left: 0 none, 1 light, 2 heavy, 3 double. */
const arms = new Map(
  `─0101 ━0202 │1010 ┃2020 ┌0110 ┍0210 ┎0120 ┏0220 ┐0011 ┑0012 ┒0021 ┓0022 └1100 ┕1200 ┖2100 ┗2200
   ┘1001 ┙1002 ┚2001 ┛2002 ├1110 ┝1210 ┞2110 ┟1120 ┠2120 ┡2210 ┢1220 ┣2220 ┤1011 ┥1012 ┦2011 ┧1021
   ┨2021 ┩2012 ┪1022 ┫2022 ┬0111 ┭0112 ┮0211 ┯0212 ┰0121 ┱0122 ┲0221 ┳0222 ┴1101 ┵1102 ┶1201 ┷1202
   ┸2101 ┹2102 ┺2201 ┻2202 ┼1111 ┽1112 ┾1211 ┿1212 ╀2111 ╁1121 ╂2121 ╃2112 ╄2211 ╅1122 ╆1221 ╇2212
   ╈1222 ╉2122 ╊2221 ╋2222 ═0303 ║3030 ╒0310 ╓0130 ╔0330 ╕0013 ╖0031 ╗0033 ╘1300 ╙3100 ╚3300 ╛1003
   ╜3001 ╝3003 ╞1310 ╟3130 ╠3330 ╡1013 ╢3031 ╣3033 ╤0313 ╥0131 ╦0333 ╧1303 ╨3101 ╩3303 ╪1313 ╫3131
   ╬3333 ╴0001 ╵1000 ╶0100 ╷0010 ╸0002 ╹2000 ╺0200 ╻0020 ╼0201 ╽1020 ╾0102 ╿2010`
    .split(/\s+/)
    .map((entry) => [entry[0]!, entry.slice(1)]),
);

/** The signs of the horizontal and the vertical arm. */
const corners = new Map<string, [number, number]>([
  ['╭', [1, 1]],
  ['╮', [-1, 1]],
  ['╯', [-1, -1]],
  ['╰', [1, -1]],
]);

/** Left, top, width and height, in eighths of a cell. */
type Block = [number, number, number, number];

const blocks = new Map<string, Block[]>([
  ...Array.from('▁▂▃▄▅▆▇█', (one, at): [string, Block[]] => [one, [[0, 7 - at, 8, at + 1]]]),
  ...Array.from('▏▎▍▌▋▊▉', (one, at): [string, Block[]] => [one, [[0, 0, at + 1, 8]]]),
  ...Array.from('░▒▓', (one): [string, Block[]] => [one, [[0, 0, 8, 8]]]),
  ['▔', [[0, 0, 8, 1]]],
  ['▕', [[7, 0, 1, 8]]],
  // In this order, a character's place from 1 has one bit for each quarter that it fills.
  ...Array.from('▘▝▀▖▌▞▛▗▚▐▜▄▙▟', (one, at): [string, Block[]] => [
    one,
    [0, 1, 2, 3].filter((bit) => (at + 1) & (1 << bit)).map((bit) => [(bit % 2) * 4, (bit >> 1) * 4, 4, 4]),
  ]),
]);

function lines(
  x: number,
  y: number,
  width: number,
  [up = 0, right = 0, down = 0, left = 0]: number[],
): string {
  const [middleX, middleY] = [x + width / 2, y + CELL.height / 2];
  if (left === right && up + down === 0) return rectangle(x, middleY - left / 2, width, left);
  if (up === down && left + right === 0) return rectangle(middleX - up / 2, y, up, CELL.height);
  // An arm reaches past the middle to the far side of those that cross it.
  const [pastX, pastY] = [reach(up, down, left === right), reach(left, right, up === down)];
  return [
    up > 0 && rectangle(middleX - up / 2, y, up, CELL.height / 2 + pastY),
    down > 0 && rectangle(middleX - down / 2, middleY - pastY, down, CELL.height / 2 + pastY),
    left > 0 && rectangle(x, middleY - left / 2, width / 2 + pastX, left),
    right > 0 && rectangle(middleX - pastX, middleY - right / 2, width / 2 + pastX, right),
  ]
    .filter(Boolean)
    .join('');
}

/** A negative thickness is a line that a double line's gap stops short of, unless the gap runs on. */
function reach(one: number, other: number, runsOn: boolean): number {
  return (Math.max(one, other, 0) || (runsOn ? 0 : Math.min(one, other))) / 2;
}

function roundCorner(x: number, y: number, across: number, down: number): string {
  const [edgeX, edgeY, sweep] = [
    x + (across * CELL.width) / 2,
    y + (down * CELL.height) / 2,
    across === down ? 1 : 0,
  ];
  return (
    `M${x - across / 2} ${edgeY}V${y + down * 4.5}A5 5 0 0 ${sweep} ${edgeX} ${y - down / 2}` +
    `v${down}A4 4 0 0 ${1 - sweep} ${x + across / 2} ${y + down * 4.5}V${edgeY}z`
  );
}
