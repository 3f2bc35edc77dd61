import type * as Inspector from 'node:inspector';
import { createRequire } from 'node:module';
import { host } from '../../host/runners/host.js';

const slot = '__inkproofClosure';

/**
 * The variables that a function closes over, innermost scope first. It changes no code, and takes a few milliseconds.
 * The result is `undefined` where there is no V8 inspector to ask, as under Bun or Node's permission model.
 */
export function readClosure(subject: unknown): Record<string, unknown>[] | undefined {
  const session = connect();
  if (!session) return undefined;
  // A session with its own thread answers before `post` returns.
  const ask = <Answer>(method: string, parameters: object): Answer => {
    let answer: unknown;
    session.post(method, parameters, (_, result) => (answer = result));
    return answer as Answer;
  };
  try {
    Reflect.set(host, slot, subject);
    const { result } = ask<Inspector.Runtime.EvaluateReturnType>('Runtime.evaluate', { expression: slot });
    const { internalProperties } = ask<Inspector.Runtime.GetPropertiesReturnType>('Runtime.getProperties', {
      objectId: result.objectId,
      ownProperties: true,
    });
    const objectId = internalProperties?.find(({ name }) => name === '[[Scopes]]')?.value?.objectId;
    if (!objectId) return undefined;
    ask('Runtime.callFunctionOn', { objectId, functionDeclaration: `function () { ${slot} = this; }` });
    const scopes = Reflect.get(host, slot) as ArrayLike<{
      description: string;
      object: Record<string, unknown>;
    }>;
    return Array.from(scopes).flatMap(({ description, object }) =>
      description === 'Global' ? [] : [object],
    );
  } finally {
    Reflect.deleteProperty(host, slot);
    session.disconnect();
  }
}

function connect(): Inspector.Session | undefined {
  if (process.versions['bun']) return undefined;
  try {
    const session = new (createRequire(import.meta.url)('node:inspector') as typeof Inspector).Session();
    session.connect();
    return session;
  } catch {
    return undefined;
  }
}
