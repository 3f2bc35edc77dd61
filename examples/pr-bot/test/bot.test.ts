import { startMockServer } from 'inkproof/scenario';
import { expect, test, vi } from 'vitest';
import { handleEvent } from '../src/bot.js';
import type { WebhookEvent } from '../src/webhooks.js';
import { gh } from './gh.js';

const summary = '<!-- pr-bot -->\n- src/cart.ts +12 -3';

async function start(mocks: Record<string, unknown> | URL = new URL('github.yaml', import.meta.url)) {
  const { url, calls } = await startMockServer({ mocks });
  return {
    calls,
    handle: (event: WebhookEvent, signal?: AbortSignal) =>
      handleEvent(event, { token: 'test', baseUrl: url, signal }),
    writes: () =>
      calls.filter(({ method }) => method !== 'GET').map(({ method, path, body }) => [method, path, body]),
  };
}

test('comments a summary on a new pull request', async () => {
  const bot = await start();
  await bot.handle(gh.pullRequestOpened({ 'pull_request.number': 42 }));
  expect(bot.calls[0]).toMatchObject({
    path: '/repos/acme/shop/pulls/42/files',
    headers: { authorization: 'token test' },
  });
  expect(bot.writes()).toEqual([['POST', '/repos/acme/shop/issues/42/comments', { body: summary }]]);
});

test.each(['pullRequestSynchronized', 'regenerateCommand'] as const)(
  'updates its summary on %s',
  async (name) => {
    const bot = await start();
    await bot.handle(gh.pullRequestOpened());
    await bot.handle(gh[name]());
    expect(bot.writes()).toEqual([
      ['POST', '/repos/acme/shop/issues/7/comments', { body: summary }],
      ['PATCH', '/repos/acme/shop/issues/comments/501', { body: summary }],
    ]);
  },
);

test('thanks for a merged pull request', async () => {
  const bot = await start();
  await bot.handle(gh.pullRequestClosed());
  expect(bot.writes()).toEqual([['POST', '/repos/acme/shop/issues/7/comments', { body: 'Merged. Thanks!' }]]);
});

test('labels a new issue', async () => {
  const bot = await start();
  await bot.handle(gh.issueOpened());
  expect(bot.writes()).toEqual([['POST', '/repos/acme/shop/issues/3/labels', { labels: ['triage'] }]]);
});

test('answers the help command', async () => {
  const bot = await start();
  await bot.handle(gh.helpCommand());
  expect(bot.calls.map(({ body }) => body)).toEqual([
    { body: 'Commands: `/bot help`, and `/bot regenerate` on a pull request.' },
  ]);
});

test.each([
  ['a plain comment', gh.plainComment()],
  ['an edited command', gh.editedComment()],
  ['a pull request closed unmerged', gh.pullRequestClosed({ 'pull_request.merged': false })],
  ['regenerate on an issue', gh.regenerateCommand({ 'issue.pull_request': undefined })],
])('ignores %s', async (_name, event) => {
  const bot = await start();
  await bot.handle(event);
  expect(bot.calls).toEqual([]);
});

const labels = 'POST /repos/acme/shop/issues/3/labels';
const rateLimit = { fault: 429, headers: { 'retry-after': 0 } };

test('tries again after a 429', async () => {
  const bot = await start({ [`${labels}[]`]: [rateLimit, []] });
  await bot.handle(gh.issueOpened());
  expect(bot.calls).toHaveLength(2);
});

test('gives up after three 429s', async () => {
  const bot = await start({ [labels]: rateLimit });
  await expect(bot.handle(gh.issueOpened())).rejects.toMatchObject({ status: 429 });
  expect(bot.calls).toHaveLength(3);
});

test('gives up at its deadline when GitHub never answers', async () => {
  const bot = await start({ [labels]: { fault: 'timeout' } });
  const deadline = new AbortController();
  const handling = bot.handle(gh.issueOpened(), deadline.signal);
  await vi.waitUntil(() => bot.calls.length > 0, 60_000);
  deadline.abort(new DOMException('The deadline passed.', 'TimeoutError'));
  await expect(handling).rejects.toThrow('The deadline passed.');
  expect(bot.calls).toHaveLength(1);
});
