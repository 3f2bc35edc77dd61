import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { closeAfterTest } from '../../host/lifetime.js';
import { rejectUnknownOptions } from '../../messages/suggest.js';
import type { RedactorOptions } from '../../ndjson/redact/redactor.js';
import type { HttpCall } from '../call-log.js';
import { Patterns } from '../cassette/patterns.js';
import { Player } from '../cassette/player.js';
import { Recorder } from '../cassette/recorder.js';
import { type Mocks, scriptOf, type Steps } from '../mocks.js';
import { errorBody, send, sendMock } from './reply.js';
import { describeRequest } from './request.js';
import { createRouter } from './routes.js';

/**
 * Configures `startMockServer`. `paths`, `installDir` and `rules` say what may vary in a recorded request,
 * with selectors such as `body.nonce` and `query.since`.
 */
export interface MockServerOptions extends Pick<RedactorOptions, 'installDir' | 'paths' | 'rules'> {
  /**
   * Gives the replies, under routes such as `GET /repos/{owner}/*`. `{name}` and `:name` match one segment,
   * and `*` matches the rest. Listed query parameters must be present, and the route with the most fixed text
   * wins. Routes come before the cassette, so they can inject a fault into a replay.
   *
   * It is an object, the path or URL of a YAML file, or the result of `createMocks`.
   */
  mocks?: Mocks | Steps | undefined;
  /** Names the file of requests and replies to replay or record. */
  cassette?: string | URL | undefined;
  /**
   * Chooses `'replay'` or `'record'`. Recording forwards requests to `upstream` and writes the cassette.
   * Replay never reaches the network.
   * @default 'replay'
   */
  mode?: 'replay' | 'record' | undefined;
  /** Gives the base URL that recording forwards to. Replay never uses it. */
  upstream?: string | undefined;
  /**
   * Lists more strings to keep out of the cassette. Credentials that are known by their name or shape are
   * masked anyway.
   * @default []
   */
  secrets?: readonly (string | undefined)[] | undefined;
}

/** Gives a mock server's `url`, `calls` and `close`. */
export interface MockServer extends AsyncDisposable {
  /** Gives the server's base URL, with no final slash. */
  readonly url: string;
  /** Lists the requests to this server, in order. */
  readonly calls: readonly HttpCall[];
  /**
   * Stops the server, and writes the cassette if it was recording. It rejects if a request found no reply.
   * The vitest plugin calls it after the test.
   */
  close(this: void): Promise<void>;
}

/**
 * Starts a loopback HTTP server that answers from routes or a recorded cassette. A request that finds no
 * reply gets a 400, and fails the test.
 */
export async function startMockServer(options: MockServerOptions): Promise<MockServer> {
  const known = ['mocks', 'cassette', 'mode', 'upstream', 'secrets', 'installDir', 'paths', 'rules'];
  rejectUnknownOptions('startMockServer', options, known);
  const { mocks = {}, cassette, mode = 'replay', upstream, secrets = [], ...redaction } = options;
  const file = cassette instanceof URL ? fileURLToPath(cassette) : cassette;
  if (mode !== 'replay' && mode !== 'record') {
    throw new TypeError(`startMockServer: mode is 'replay' or 'record', not ${JSON.stringify(mode)}.`);
  }
  if (mode === 'record' && !(file && upstream)) {
    throw new TypeError("startMockServer: mode: 'record' needs a cassette and an upstream.");
  }
  const script = scriptOf(mocks);
  const route = createRouter(script.steps.keys());
  const patterns = new Patterns(redaction, secrets);
  const recorder = mode === 'record' ? new Recorder(file!, upstream!, patterns) : undefined;
  const player = file && !recorder ? new Player(file, patterns) : undefined;
  const calls: HttpCall[] = [];

  async function answer(request: IncomingMessage, response: ServerResponse, body: Buffer): Promise<void> {
    const call = describeRequest(request, body);
    const step = route(call);
    call.step = step ?? call.step;
    calls.push(call);
    script.log(call);
    if (step !== undefined) return sendMock(response, script.next(step));
    if (recorder) return recorder.forward({ call, bytes: body }, response, url);
    if (!player) return refuse(response, script.missStep(patterns.secrets.text(call.step)));
    const found = player.play({ call, bytes: body }, url);
    return 'reply' in found ? send(response, found.reply) : refuse(response, script.miss(found.miss));
  }

  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    const chunks: Buffer[] = [];
    request.on('data', (chunk: Buffer) => chunks.push(chunk));
    request.on('end', () => {
      answer(request, response, Buffer.concat(chunks)).catch((error: Error) => {
        const what = patterns.secrets.text(`${request.method} ${request.url}`);
        const why = error.cause instanceof Error ? error.cause.message : error.message;
        const kept = recorder ? ' The cassette was not written.' : '';
        return refuse(response, script.miss(`The mock server could not answer ${what}: ${why}.${kept}`));
      });
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  let closing: Promise<void> | undefined;
  async function shutDown(keep: boolean): Promise<void> {
    server.close().closeAllConnections();
    await once(server, 'close');
    const isComplete = await recorder?.settle();
    script.verify();
    if (keep && isComplete) await recorder!.save(url);
  }
  const close = (): Promise<void> => (closing ??= shutDown(true));
  closeAfterTest(({ failed }) => {
    if (!closing) return (closing = shutDown(!failed));
    return failed ? recorder?.undo() : undefined;
  });

  return { url, calls, close, [Symbol.asyncDispose]: close };
}

/** A 400, because clients retry a 5xx after a pause, and take a 404 for an answer. */
function refuse(response: ServerResponse, message: string): void | Promise<void> {
  if (response.headersSent) return void response.destroy();
  return send(response, { status: 400, body: errorBody(`inkproof: ${message}`) });
}
