import { kindOfHeader, kindOfParameter } from './names.js';
import type { Secrets } from './secrets.js';
import { isPlain, SECRET } from './values.js';

type Fields = Record<string, string | string[] | undefined>;

const ACCOUNT =
  /(?:^|-)(?:account|org|organi[sz]ation|tenant|workspace|project|customer|user)(?:-(?:id|uuid|name|email))?$/;

/** Headers without their credentials and the caller's account. `secrets` then knows them. */
export function maskHeaders<T extends Fields>(headers: T, secrets: Secrets): T {
  const entries = Object.entries(headers).map(([name, value]) => {
    const basic = /^basic (.+)/i.exec(String(value))?.[1];
    if (basic && name.endsWith('authorization')) {
      // Some APIs take their key as the user's name, with no password or a dummy.
      const [user = '', ...password] = Buffer.from(basic, 'base64').toString().split(':');
      secrets.value(password.join(':'), 'password');
      if (!isPlain(user)) secrets.value(user, password.join('') === '' ? 'key' : 'token');
    }
    const kind = kindOfHeader(name);
    if (kind || !ACCOUNT.test(name)) return [name, secrets.value(value, kind)];
    // A project's name is ordinary data elsewhere, so only a generated one is masked there too.
    secrets.value(value, 'parameter');
    return [name, SECRET];
  });
  return Object.fromEntries(entries) as T;
}

export function maskQuery<T extends Fields>(
  query: T,
  secrets: Secrets,
  isSpared: (name: string, value: unknown) => boolean,
): T {
  const entries = Object.entries(query).map(([name, value]) => [
    name,
    isSpared(name, value) ? value : secrets.value(value, kindOfParameter(name)),
  ]);
  return Object.fromEntries(entries) as T;
}
