import type { components } from '@octokit/openapi-webhooks-types';

type Schemas = components['schemas'];

type Repository = Pick<Schemas['repository-webhooks'], 'name'> & {
  owner: Pick<Schemas['simple-user'], 'login'>;
};

type PullRequest = Schemas[`webhook-pull-request-${'opened' | 'synchronize' | 'closed'}`];
type Issue = Schemas['webhook-issues-opened'];
type Comment = Schemas[`webhook-issue-comment-${'created' | 'edited'}`];

// The parts of GitHub's payloads that the bot reads. A whole payload is assignable to each.
export type PullRequestEvent = Pick<PullRequest, 'action'> & {
  pull_request: Pick<PullRequest['pull_request'], 'number' | 'merged'>;
  repository: Repository;
};

export type IssueEvent = Pick<Issue, 'action'> & {
  issue: Pick<Issue['issue'], 'number'>;
  repository: Repository;
};

export type CommentEvent = Pick<Comment, 'action'> & {
  issue: Pick<Comment['issue'], 'number' | 'pull_request'>;
  comment: Pick<Comment['comment'], 'body'>;
  repository: Repository;
};

export type WebhookEvent = PullRequestEvent | IssueEvent | CommentEvent;
