import { formatOutline } from '../../../src/screen/formats/outline.js';

/** `routes` gives the keys for each target. */
export const screen = (name, routes = {}, { frame = `${name} text`, findings = [] } = {}) => ({
  name,
  frame,
  routes: Object.entries<string>(routes).map(([to, keys]) => ({ to, keys: keys.split(', ') })),
  findings,
});

export const outline = (...screens) => formatOutline(screens);

/** An app of nested menus, with `choices` in each. Escape goes up, and `m` goes to the first menu. */
export const menus = (count, choices) =>
  Array.from({ length: count }, (_, at) => {
    const below = Array.from({ length: choices }, (_, choice) => at * choices + choice + 1);
    const routes = [
      ...below.filter((to) => to < count).map((to) => [`Menu ${to}`, `enter, ctrl+${to % 10}`]),
      ...(at > 0
        ? [
            ['Menu 0', 'm'],
            [`Menu ${Math.floor((at - 1) / choices)}`, 'escape'],
          ]
        : []),
      ['(exit)', 'q'],
    ];
    const frame = `設定 word${at}x\n${'› item\n'.repeat(at % 5)}${'─'.repeat(20 + ((at * 17) % 60))}`;
    return screen(`Menu ${at}`, Object.fromEntries(routes), { frame });
  });
