import { hostname } from 'node:os';
import type { ExactNumber } from '../../json/value.js';
import { looksGenerated, readsAsWords } from '../../secrets/randomness.js';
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
  const name = key
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trim();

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
  if (MEASURED_TIME.test(subject) || (hasUnit && /^(?:total )?time$/.test(subject)))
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
      return isEpoch(toNumber(value)) || TIME_OF_DAY.test(text) ? 'timestamp' : undefined;
    case 'time-or-offset': {
      const number = toNumber(value);
      // An offset may be as large as an epoch in seconds, but it has no fraction.
      return isEpoch(number) && (number >= 1e12 || !Number.isInteger(number)) ? 'timestamp' : undefined;
    }
    case 'time-or-duration':
      return kindOfField('time', value) ?? kindOfField('duration', value);
    case 'duration':
      return toNumber(value) >= 0 || (text.length < 50 && DURATION_TEXT.test(text)) ? 'duration' : undefined;
    case 'pid':
      return Number.isInteger(toNumber(value)) && toNumber(value) > 0 ? 'pid' : undefined;
    case 'port':
      return isEphemeralPort(toNumber(value)) ? 'port' : undefined;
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

// A time of day, alone or after a date as syslog or `toLocaleString` writes it.
const TIME_OF_DAY =
  /^(?:[A-Z][a-z]{2} [ \d]?\d |\d\d?[./]\d\d?[./]20\d\d,? )?\d\d?:[0-5]\d:[0-5]\d(?:[.,]\d{1,9})?(?:\s[AaPp][Mm])?$/;
const DURATION_TEXT =
  /^(?:(?:\d+(?:\.\d+)? ?(?:[nuµμm]?s|m|h|(?:milli)?sec(?:ond)?s?|min(?:ute)?s?) ?){1,4}|PT[\d.HM]+[HMS]|\d+:\d\d(?::\d\d)?(?:\.\d+)?)$/;

function toNumber(value: string | number | ExactNumber): number {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && !/^\d+(?:\.\d+)?$/.test(value) ? NaN : Number(value.toString());
}

/** From 2001 to 2100, in seconds, milliseconds, microseconds or nanoseconds. */
function isEpoch(value: number): boolean {
  const seconds = value / (value >= 1e18 ? 1e9 : value >= 1e15 ? 1e6 : value >= 1e12 ? 1e3 : 1);
  return seconds >= 1e9 && seconds < 4_102_444_800;
}

/** The ID of a request or a session is expected to vary, so less evidence is enough for it. */
function isGeneratedId(id: string, isPerRun: boolean): boolean {
  if (!/^[\w-]{6,200}$/.test(id) || /^(?:[\da-f]{40}|[\da-f]{64}|[0-]+)$/.test(id)) return false;
  // A UUID inside it is numbered as text, which keeps its identity with the bare one.
  if (/[\da-f]{8}(?:-[\da-f]{4}){4}/.test(id)) return false;
  if (/^(?:[\da-f]{16}|[\da-f]{32})$/.test(id) && (isPerRun || /[a-f]/.test(id))) return true;
  const pieces = id.split(/[-_]/);
  if (pieces.some(looksGenerated)) return true;
  // A nanoid is 21 characters, with separators anywhere.
  if (id.length === 21 && /[A-Z]/.test(id) && looksGenerated(pieces.join(''))) return true;
  const isRandom = (piece: string): boolean =>
    /^\d+$/.test(piece)
      ? piece.length === 13 && isEpoch(Number(piece))
      : piece.length >= (/^[a-z]+$/.test(piece) ? 8 : 6) && !readsAsWords(piece);
  return isPerRun && (/^\d{8}(?:\d{4})?$/.test(id) || pieces.some(isRandom));
}

/** The name of the machine that ran, and not that of a server which it talked to. */
function isMachineName(name: string, role: Role): boolean {
  if (!/^[\w.-]{1,253}$/.test(name)) return false;
  if (role === 'logger-hostname') return true;
  if (/^(?:localhost|[\d.]+)$/.test(name)) return false;
  if (name.endsWith('.local') || name === hostname()) return true;
  return role === 'hostname' && /^[^.]+$|\.(?:lan|home|internal|localdomain)$/.test(name);
}
