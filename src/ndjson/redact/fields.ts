import { hostname } from 'node:os';
import type { ExactNumber } from '../../json/value.js';
import { wordsOf } from '../../json/words.js';
import { formOfDuration, formOfTime, isZeroTime, numberIn } from '../forms.js';
import { isGeneratedId } from './ids.js';
import type { Kind } from './rules.js';
import { isEphemeralPort } from './text.js';

/** What a key suggests about its value. It is only half the evidence: `kindOfField` checks the value too. */
export type Role =
  | 'time'
  | 'time-or-duration'
  | 'time-or-offset'
  | 'duration'
  | 'id'
  | 'run-id'
  | 'pid'
  | 'port'
  | 'host'
  | 'hostname'
  | 'logger-hostname';

export function roleOfKey(key: string, parent: Role | undefined, hasPidSibling: boolean): Role | undefined {
  if (key.length > 100 || key.includes('<')) return undefined;
  const name = wordsOf(key);

  if (/\b(?:p?pids?|process id)$|^process$/.test(name)) return 'pid';
  if (/\bport$/.test(name)) return 'port';
  if (/\b(?:host ?name|machine name)$/.test(name)) return hasPidSibling ? 'logger-hostname' : 'hostname';
  if (name === 'host') return 'host';
  if (/\b(?:uu|gu|u)?ids?$/.test(name))
    return CONTENT.test(name) ? undefined : RUN.test(name) ? 'run-id' : 'id';
  if (SETTING.test(name) && !/\b(?:at|reset)$/.test(name)) return undefined;

  const subject = name.replace(UNITS, '');
  const hasUnit = subject !== name;
  if (parent === 'duration' && (subject === '' || PART_OF_DURATION.test(subject))) return 'duration';
  if (DURATION.test(subject) || (hasUnit && /\b(?:duration|elapsed|latency)\b/.test(subject)))
    return 'duration';
  if (MEASURED_TIME.test(subject) || (/\btime$/.test(subject) && hasUnit && !CHOSEN_TIME.test(subject)))
    return 'time-or-duration';
  if (/\b(?:start|end|begin|stop|finish)$/.test(subject))
    return parent === 'time' ? 'time' : 'time-or-offset';
  if (TIME.test(subject) || /\b(?:epoch|unix)\b/.test(name) || (parent === 'time' && subject === ''))
    return 'time';
  return undefined;
}

/** What a value is, if it is plausible for the role of its key. */
export function kindOfField(role: Role, value: string | number | ExactNumber): Kind | undefined {
  const text = typeof value === 'string' ? value : '';
  switch (role) {
    case 'time':
      return isTime(value) ? 'timestamp' : undefined;
    case 'time-or-offset': {
      const number = numberIn(value);
      // An offset may be as large as an epoch in seconds, but it has no fraction.
      return formOfTime(number) && (number >= 1e12 || !Number.isInteger(number)) ? 'timestamp' : undefined;
    }
    case 'time-or-duration':
      return kindOfField('time', value) ?? kindOfField('duration', value);
    case 'duration':
      return formOfDuration(value) ? 'duration' : undefined;
    case 'pid':
      return Number.isInteger(numberIn(value)) && numberIn(value) > 0 ? 'pid' : undefined;
    case 'port':
      return isEphemeralPort(numberIn(value)) ? 'port' : undefined;
    case 'id':
    case 'run-id':
      return isGeneratedId(text, role === 'run-id') ? 'id' : undefined;
    default:
      return isMachineName(text, role) ? 'host' : undefined;
  }
}

const CONTENT = /\b(?:commit|tree|blob|content|hash|sha\d*|digest|image|revision|model|version)\b/;
const RUN =
  /\b(?:req|request|session|trace|span|run|call|use|correlation|invocation|execution|transaction|thread|message|job)\b/;
const SETTING =
  /\b(?:timeout|max|min|maximum|minimum|limit|interval|ttl|budget|threshold|default|expected|allowed|target|configured|estimated)\b|\b(?:cache|lease|retention|animation|transition|video|audio) duration\b/;
const UNITS =
  /(?:(?:^| )(?:in|ms|msecs?|millis?|milliseconds|s|secs?|seconds|us|micros?|microseconds|ns|nanos?|nanoseconds|utc|unix|epoch))+$/;
const DURATION =
  /\b(?:durations?|dur|elapsed|latency|took|uptime|rtt|ttfb|ttft)(?: (?:time|total))?$|\btime (?:taken|spent)$/;
const PART_OF_DURATION = /^(?:human|total|value|real|wall|cpu|user|sys|system)$/;
const MEASURED_TIME =
  /\b(?:response|request|exec|execution|processing|run|wall|cpu|total|build|compile|thinking|load|render) time$|^runtime$/;
const TIME =
  /\b(?:[amc]?time|birthtime|timestamps?|ts|t|at|date|datetime|now|when|since|created|updated|modified|started|ended|finished|completed|expires|expiry|exp|iat|nbf|reset|seen|deadline)$/;

// An offset or a setting, though its name ends in `time` and a unit.
const CHOSEN_TIME =
  /\b(?:start|end|begin|stop|finish|current|seek|position|cache|stale|expiry|expiration|life|alive|lead|hold|sleep|delay|retry|backoff|debounce|cooldown|poll|lock|lockout|grace) time$/;

/** A date alone is data, and a time in 1970 is the sign of a bug. */
function isTime(value: string | number | ExactNumber): boolean {
  const form = formOfTime(value);
  return form !== undefined && form !== 'date' && (form.startsWith('epoch') || !isZeroTime(value as string));
}

/** The name of the machine that ran, and not that of a server which it talked to. */
function isMachineName(name: string, role: Role): boolean {
  if (!/^[\w.-]{1,253}$/.test(name)) return false;
  if (role === 'logger-hostname') return true;
  if (/^(?:localhost|[\d.]+)$/.test(name)) return false;
  const own = hostname();
  if (name.endsWith('.local') || name === own) return true;
  return role === 'hostname' && (name.startsWith(`${own}.`) || PRIVATE_NAME.test(name));
}

// A name with no domain, one in a private domain, or a numbered build machine in any.
const PRIVATE_NAME =
  /^[^.]+$|\.(?:lan|home|internal|localdomain)$|\.(?:corp|intra|intranet|lan|office)\.|^(?:build|builder|runner|ci|agent|worker|ip|ec2)-?\d/;

/** What a field's string is for, where that makes the defaults leave more of it alone. */
export type Purpose = 'name' | 'route';

export function purposeOfKey(key: string, siblings: readonly string[]): Purpose | undefined {
  if (
    /^(?:type|subtype|event|kind|action|status|state|reason|method|tool|tool_?name|event_?(?:name|type))$/i.test(
      key,
    )
  )
    return 'name';
  const isRoute = /^(?:q|query)$|(?:url|route|href|endpoint|pathname|xpath|selector|pointer)s?$/i.test(key);
  return isRoute || (key === 'path' && siblings.includes('method')) ? 'route' : undefined;
}

export function isIdKey(key: string): boolean {
  return /(?:^|[_.-])ids?$|[a-z](?:Id|ID)s?$|^IDs?$/.test(key);
}
