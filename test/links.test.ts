import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import GithubSlugger from 'github-slugger';
import { marked } from 'marked';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { root } from './project.js';

/** A page's relative links, and the anchors that GitHub gives its headings. */
function readPage(file: string) {
  const [links, anchors, slugger] = [[] as string[], [] as string[], new GithubSlugger()];
  void marked.walkTokens(marked.lexer(readFileSync(file, 'utf8')), (token) => {
    if (token.type === 'heading') anchors.push(slugger.slug(token.text));
    if (token.type === 'link' || token.type === 'image') links.push(token.href);
    if (token.type === 'html')
      for (const [, link] of token.text.matchAll(/\b(?:href|src|srcset)="([^"]+)"/g)) links.push(link);
  });
  return { links: links.filter((link) => !/^\w+:/.test(link)), anchors };
}

const pages = globSync(['*.md', 'docs/*.md', 'examples/*/README.md'], { cwd: root });

test.for(pages)('each link in %s leads to a file, and to a heading in it', (page) => {
  const file = join(root, page);
  const broken = readPage(file).links.filter((link) => {
    const [path, anchor] = link.split('#').map(decodeURIComponent);
    const target = path ? join(dirname(file), path) : file;
    return !existsSync(target) || (anchor !== undefined && !readPage(target).anchors.includes(anchor));
  });
  expect(broken).toEqual([]);
});
