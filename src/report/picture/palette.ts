import { colorNames } from '../../screen/formats/styled.js';

/** A terminal's colours: `foreground`, `background`, and each of chalk's 16 names. */
export type Palette = Record<string, string> & { foreground: string; background: string };

export const palettes = {
  dark: createPalette('#e4e7ec', '#12151b', [
    ['#3b4250', '#f87a76', '#62c97a', '#e2b94f', '#6aa9ff', '#cd96f8', '#4fcbd6', '#c3c9d3'],
    ['#8b94a3', '#ffa39e', '#88e39b', '#f5d67b', '#97c4ff', '#e0b8ff', '#85e2ea', '#ffffff'],
  ]),
  light: createPalette('#1d222b', '#fcfcfd', [
    ['#1d222b', '#c4262e', '#17753a', '#8a6100', '#1259c9', '#8440c9', '#0d7280', '#c3c9d3'],
    ['#646d7b', '#d6363c', '#1b8443', '#9a6d00', '#2a6fdd', '#9552db', '#10808f', '#ffffff'],
  ]),
};

/** `name` is a colour as the styled format writes it. */
export function resolveColor(name: string, palette: Palette): string {
  if (!name.startsWith('ansi256')) return palette[name] ?? name;
  const index = Math.min(255, Number(name.slice('ansi256('.length, -1)));
  if (index < 16) return palette[colorNames[index]!]!;
  // xterm's table: a cube of six levels, then 24 greys.
  const channels = [36, 6, 1].map((step) => {
    const level = Math.floor((index - 16) / step) % 6;
    return index >= 232 ? 8 + (index - 232) * 10 : level && 55 + level * 40;
  });
  return `#${Buffer.from(channels).toString('hex')}`;
}

function createPalette(foreground: string, background: string, colors: string[][]): Palette {
  return {
    foreground,
    background,
    ...Object.fromEntries(colors.flat().map((hex, at) => [colorNames[at], hex])),
  };
}
