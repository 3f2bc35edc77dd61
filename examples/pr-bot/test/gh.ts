import { defineFixtures } from 'inkproof/scenario';
import type { CommentEvent, IssueEvent, PullRequestEvent } from '../src/webhooks.js';

const repository = { name: 'shop', owner: { login: 'acme' } };

function pullRequest(action: PullRequestEvent['action']): PullRequestEvent {
  return { action, repository, pull_request: { number: 7, merged: action === 'closed' } };
}

function comment(action: CommentEvent['action'], body: string): CommentEvent {
  return { action, repository, issue: { number: 7, pull_request: { merged_at: null } }, comment: { body } };
}

const issueOpened: IssueEvent = { action: 'opened', repository, issue: { number: 3 } };

export const gh = defineFixtures({
  pullRequestOpened: pullRequest('opened'),
  pullRequestSynchronized: pullRequest('synchronize'),
  pullRequestClosed: pullRequest('closed'),
  issueOpened,
  plainComment: comment('created', 'Looks good to me.'),
  helpCommand: comment('created', '/bot help'),
  regenerateCommand: comment('created', '/bot regenerate'),
  editedComment: comment('edited', '/bot regenerate'),
});
