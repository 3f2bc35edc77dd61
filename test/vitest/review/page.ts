/** With this variable, the tests of a project give other values. */
export const NEW = { NEW: '1' };
export const PAGE = '.inkproof/review.html';
export const NAMES = /<h2[^>]*>(.*?)<\/h2>/g;
/** It leaves out `npx`, which would ask the registry for news. */
export const COMMANDS = /<span>Accept<\/span> <code>npx (.*?)<\/code>/g;

export const changing = (name) =>
  `test(${JSON.stringify(name)}, () => expect(NEW ? 'new' : 'old').toMatchSnapshot());\n`;
export const golden = (name, path) =>
  `test('${name}', () => expect(NEW ? '{"n":2}' : '{"n":1}').toMatchNdjson('${path}'));\n`;

/** The text of each match's first group in the review page. */
export function onPage(project, pattern) {
  const entities = { amp: '&', lt: '<', gt: '>', quot: '"' };
  return Array.from(project.read(PAGE).matchAll(pattern), ([, text]) =>
    text.replaceAll(/&(\w+);/g, (_, name) => entities[name]),
  );
}
