import type { IParser } from '@xterm/headless';
import { resolveColor, terminalPalettes, type Theme } from './palettes.js';

/** What OSC 10, 11 and 12 ask for. The cursor has the colour of the text. */
const specialColors = ['foreground', 'background', 'foreground'];

/** Headless xterm has no colours, and apps ask for them to choose between a light and a dark look. */
export function answerColorQueries(parser: IParser, theme: Theme, reply: (data: string) => void): void {
  const answer = (subject: string, name: string): void => {
    const channels = resolveColor(name, terminalPalettes(theme)[0]).slice(1).match(/../g)!;
    reply(`\x1b]${subject};rgb:${channels.map((channel) => channel.repeat(2)).join('/')}\x1b\\`);
  };
  for (const first of specialColors.keys()) {
    parser.registerOscHandler(10 + first, (data) => {
      // Each further parameter is about the next colour.
      for (const [offset, parameter] of data.split(';').entries()) {
        const name = specialColors[first + offset];
        if (name && parameter === '?') answer(String(10 + first + offset), name);
      }
      return true;
    });
  }
  parser.registerOscHandler(4, (data) => {
    for (const [, index] of data.matchAll(/(\d+);\?/g))
      if (Number(index) < 256) answer(`4;${index}`, `ansi256(${index})`);
    return true;
  });
  // Newer terminals also say outright whether they are dark (1) or light (2).
  parser.registerCsiHandler({ prefix: '?', final: 'n' }, ([report]) => {
    if (report === 996) reply(`\x1b[?997;${theme === 'dark' ? 1 : 2}n`);
    return report === 996;
  });
}
