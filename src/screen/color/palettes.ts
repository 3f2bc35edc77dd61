import { colorNames, type Style } from '../formats/styled.js';

/** Whether the terminal has light text on black, or dark text on white. */
export type Theme = 'dark' | 'light';

/** A terminal's colours: `foreground`, `background`, and each of chalk's 16 names. */
export type Palette = Record<string, string> & { foreground: string; background: string };

/** The 16 named colours, plain and then bright. */
const schemes = {
  xterm: [
    '000000 cd0000 00cd00 cdcd00 0000ee cd00cd 00cdcd e5e5e5',
    '7f7f7f ff0000 00ff00 ffff00 5c5cff ff00ff 00ffff ffffff',
  ],
  tango: [
    '2e3436 cc0000 4e9a06 c4a000 3465a4 75507b 06989a d3d7cf',
    '555753 ef2929 8ae234 fce94f 729fcf ad7fa8 34e2e2 eeeeec',
  ],
  windowsTerminal: [
    '0c0c0c c50f1f 13a10e c19c00 0037da 881798 3a96dd cccccc',
    '767676 e74856 16c60c f9f1a5 3b78ff b4009e 61d6d6 f2f2f2',
  ],
  macTerminal: [
    '000000 990000 00a600 999900 0000b2 b200b2 00a6b2 bfbfbf',
    '666666 e50000 00d900 e5e500 0000ff e500e5 00e5e5 e5e5e5',
  ],
  darkPicture: [
    '3b4250 f87a76 62c97a e2b94f 6aa9ff cd96f8 4fcbd6 c3c9d3',
    '8b94a3 ffa39e 88e39b f5d67b 97c4ff e0b8ff 85e2ea ffffff',
  ],
  lightPicture: [
    '1d222b c4262e 17753a 8a6100 1259c9 8440c9 0d7280 c3c9d3',
    '646d7b d6363c 1b8443 9a6d00 2a6fdd 9552db 10808f ffffff',
  ],
};

/** The colours of standalone pictures. */
export function picturePalettes(): Record<Theme, Palette> {
  return {
    dark: createPalette('#e4e7ec', '#12151b', schemes.darkPicture),
    light: createPalette('#1d222b', '#fcfcfd', schemes.lightPicture),
  };
}

/** The colours of the review page and the gallery: Tango, as GNOME Terminal has it on white and on black. */
export function pagePalettes(): Record<Theme, Palette> {
  return { dark: inTheme('dark', schemes.tango), light: inTheme('light', schemes.tango) };
}

/** The palettes of common terminals. The first is the one that a screen's own terminal reports. */
export function terminalPalettes(theme: Theme): [Palette, ...Palette[]] {
  return [
    inTheme(theme, schemes.xterm),
    ...[schemes.tango, schemes.windowsTerminal, schemes.macTerminal].map((scheme) => inTheme(theme, scheme)),
  ];
}

export function readTheme(caller: string, theme: unknown = 'dark'): Theme {
  if (theme === 'dark' || theme === 'light') return theme;
  throw new TypeError(`${caller}: theme must be "dark" or "light", not ${JSON.stringify(theme)}.`);
}

/** The colour of a style's text, and of what is behind it. */
export function colorsOf(style: Style, palette: Palette): { ink: string; paper: string } {
  const ink = resolveColor(style.color ?? 'foreground', palette);
  const paper = resolveColor(style.background ?? 'background', palette);
  return style.inverse ? { ink: paper, paper: ink } : { ink, paper };
}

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
  return hexOf(channels);
}

function inTheme(theme: Theme, scheme: string[]): Palette {
  return theme === 'dark'
    ? createPalette('#ffffff', '#000000', scheme)
    : createPalette('#000000', '#ffffff', scheme);
}

function createPalette(foreground: string, background: string, scheme: string[]): Palette {
  const colors = scheme.flatMap((row) => row.split(' '));
  return {
    foreground,
    background,
    ...Object.fromEntries(colors.map((hex, at) => [colorNames[at], `#${hex}`])),
  };
}

/** The red, green and blue of a colour such as `#ff8800`. */
export function channelsOf(color: string): number[] {
  return [...Buffer.from(color.slice(1), 'hex')];
}

export function hexOf(channels: number[]): string {
  return `#${Buffer.from(channels).toString('hex')}`;
}
