import { setTimeout } from 'node:timers/promises';
import { Octokit } from '@octokit/rest';
import type { WebhookEvent } from './webhooks.js';

export interface BotOptions {
  token: string;
  /** Default: GitHub's API. */
  baseUrl?: string;
  /** When to give up on the event. Default: after 30 seconds. */
  signal?: AbortSignal;
}

/** Keeps a summary comment on each pull request, labels new issues, and obeys `/bot` commands. */
export async function handleEvent(event: WebhookEvent, options: BotOptions): Promise<void> {
  const { token, baseUrl, signal = AbortSignal.timeout(30_000) } = options;
  const octokit = new Octokit({ auth: token, baseUrl, request: { signal }, log: quiet });
  retryWhenRateLimited(octokit, signal);
  const issue = {
    owner: event.repository.owner.login,
    repo: event.repository.name,
    issue_number: 'pull_request' in event ? event.pull_request.number : event.issue.number,
  };

  if ('pull_request' in event) {
    if (event.action !== 'closed') await summarize(octokit, issue);
    else if (event.pull_request.merged)
      await octokit.issues.createComment({ ...issue, body: 'Merged. Thanks!' });
  } else if (!('comment' in event)) {
    await octokit.issues.addLabels({ ...issue, labels: ['triage'] });
  } else if (event.action === 'created') {
    // An edit is ignored, or fixing a typo would run the command again.
    const command = event.comment.body.trim();
    if (command === '/bot help') await octokit.issues.createComment({ ...issue, body: help });
    if (command === '/bot regenerate' && event.issue.pull_request) await summarize(octokit, issue);
  }
}

const help = 'Commands: `/bot help`, and `/bot regenerate` on a pull request.';
const marker = '<!-- pr-bot -->';
const quiet = { debug() {}, info() {}, warn: console.warn, error() {} };

async function summarize(
  octokit: Octokit,
  issue: { owner: string; repo: string; issue_number: number },
): Promise<void> {
  const { owner, repo, issue_number: pull_number } = issue;
  const files = await octokit.paginate(octokit.pulls.listFiles, { owner, repo, pull_number });
  const rows = files.map(({ filename, additions, deletions }) => `- ${filename} +${additions} -${deletions}`);
  const body = [marker, ...rows].join('\n');
  const comments = await octokit.paginate(octokit.issues.listComments, issue);
  const earlier = comments.find((comment) => comment.body?.startsWith(marker));
  if (earlier) await octokit.issues.updateComment({ owner, repo, comment_id: earlier.id, body });
  else await octokit.issues.createComment({ ...issue, body });
}

function retryWhenRateLimited(octokit: Octokit, signal: AbortSignal): void {
  octokit.hook.wrap('request', async (request, options) => {
    for (let attempt = 1; ; attempt++) {
      try {
        return await request(options);
      } catch (error) {
        const { status, response } = error as {
          status?: number;
          response?: { headers: Record<string, string> };
        };
        if (status !== 429 || attempt === 3) throw error;
        await setTimeout(1000 * Number(response?.headers['retry-after'] ?? 1), undefined, { signal });
      }
    }
  });
}
