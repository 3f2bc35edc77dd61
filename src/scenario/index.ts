export type { AgentCall, Call, CommandCall, FunctionCall, HttpCall } from './call-log.js';
export {
  type AgentRequest,
  createScriptedDriver,
  type ScriptedDriver,
  type ScriptedDriverOptions,
  type ScriptedQuery,
} from './agent/driver.js';
export { fakeCommand, type FakeCommand, type FakeCommandOptions } from './fake-command.js';
export { defineFixtures, type Fixtures } from './fixtures.js';
export type { AgentMessage } from './agent/message-types.js';
export { mk } from './agent/messages.js';
export { createMocks, type Mocks } from './mocks.js';
export type { CommandResult, Fault, HttpReply, Recording, ServerEvent } from './replies.js';
export { type MockServer, type MockServerOptions, startMockServer } from './http/server.js';
