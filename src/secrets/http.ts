import { kindOfHeader, kindOfParameter } from './names.js';
import type { Secrets } from './secrets.js';
import { isPlain } from './values.js';

type Fields = Record<string, string | string[] | undefined>;

/** Headers without their credentials, which `secrets` then knows. */
export function maskHeaders<T extends Fields>(headers: T, secrets: Secrets): T {
  const entries = Object.entries(headers).map(([name, value]) => {
    const basic = /^basic (.+)/i.exec(String(value))?.[1];
    if (basic && name.endsWith('authorization')) {
      // Some APIs take their key as the user's name, with no password or a dummy.
      const [user = '', ...password] = Buffer.from(basic, 'base64').toString().split(':');
      secrets.value(password.join(':'), 'password');
      if (!isPlain(user)) secrets.value(user, password.join('') === '' ? 'key' : 'token');
    }
    return [name, secrets.value(value, kindOfHeader(name))];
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
