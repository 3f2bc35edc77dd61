/** The part of the Claude Agent SDK's `query()` that the wizard uses. */
export type Agent = (request: {
  prompt: string;
  options: { cwd: string; abortController: AbortController; tools: string[]; resume?: string };
}) => AsyncIterable<AgentMessage>;

export interface AgentMessage {
  type: string;
  session_id?: string;
  message?: { content: string | Block[] };
  is_error?: boolean;
  api_error_status?: number | null;
  result?: string;
  errors?: string[];
}

type Block =
  | { type: 'text'; text: string }
  | { type: 'tool_use'; id: string; name: string }
  | { type: 'tool_result'; tool_use_id: string; content?: unknown; is_error?: boolean };

export type AgentNotice =
  | { kind: 'agent_started'; attempt: number }
  | { kind: 'agent_text'; text: string }
  | { kind: 'tool_call'; toolCallId: string; tool: string }
  | { kind: 'tool_result'; toolCallId: string; tool: string; error: string | undefined }
  | { kind: 'retry'; attempt: number; delayMs: number };

export class AgentFailure extends Error {}

interface Task {
  description: string;
  cwd: string;
  retryDelayMs: number;
  signal: AbortSignal;
  notify: (notice: AgentNotice) => void;
}

/** Lets the agent read the new project and returns the README that it proposes. */
export async function askForReadme(agent: Agent, task: Task): Promise<string> {
  const { description, cwd, signal, notify } = task;
  const abortController = new AbortController();
  signal.addEventListener('abort', () => abortController.abort(), { once: true });
  const prompt = `Read this project and reply with its README.md, and nothing else. The project is: ${description}`;
  const tools = new Map<string, string>();
  let resume: string | undefined;

  async function ask(): Promise<string> {
    const options = { cwd, abortController, tools: ['Read', 'Glob'], resume };
    let result: AgentMessage | undefined;
    for await (const message of agent({ prompt, options })) {
      resume = message.session_id ?? resume;
      if (message.type === 'result') result = message;
      if (Array.isArray(message.message?.content)) message.message.content.forEach(report);
    }
    if (result?.result && !result.is_error) return result.result;
    const reason = result?.errors?.join(' ') || result?.result || 'It gave no answer.';
    throw Object.assign(new Error(reason), { status: result?.api_error_status });
  }

  function report(block: Block): void {
    if (block.type === 'text') notify({ kind: 'agent_text', text: block.text });
    if (block.type === 'tool_use') {
      tools.set(block.id, block.name);
      notify({ kind: 'tool_call', toolCallId: block.id, tool: block.name });
    }
    if (block.type === 'tool_result') {
      const text = typeof block.content === 'string' ? block.content : 'failed';
      const tool = tools.get(block.tool_use_id) ?? 'Tool';
      notify({
        kind: 'tool_result',
        toolCallId: block.tool_use_id,
        tool,
        error: block.is_error ? text : undefined,
      });
    }
  }

  for (let attempt = 1; ; attempt++) {
    signal.throwIfAborted();
    notify({ kind: 'agent_started', attempt });
    try {
      return await ask();
    } catch (error) {
      const { status, message } = error as Error & { status?: number };
      if (status !== 429 || attempt === maxAttempts) throw new AgentFailure(`The agent failed: ${message}`);
    }
    const delayMs = task.retryDelayMs * 2 ** (attempt - 1);
    notify({ kind: 'retry', attempt, delayMs });
    await pause(delayMs, signal);
  }
}

const maxAttempts = 3;

function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(end, signal.aborted ? 0 : ms);
    signal.addEventListener('abort', end);
    function end(): void {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      resolve();
    }
  });
}
