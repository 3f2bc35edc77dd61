// Stands in for Claude Code in the agent-retry scenario: rate limited at first, and an answer once resumed.
const send = (event) => console.log(JSON.stringify({ ...event, session_id: 'stand-in' }));
const id = 'toolu_01A09q90qw90lq917835lq9x';

if (process.argv.includes('--resume')) {
  send({ type: 'assistant', message: { content: [{ type: 'text', text: 'Reading the project.' }] } });
  send({ type: 'assistant', message: { content: [{ type: 'tool_use', id, name: 'Read', input: {} }] } });
  send({ type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: id, content: '{}' }] } });
  send({ type: 'result', is_error: false, result: '# shop\n\nA shop for tea.' });
} else {
  send({ type: 'result', is_error: true, api_error_status: 429, result: 'API Error: 429' });
}
