import { existsSync, readFileSync } from 'node:fs';
import { judgeGolden } from '../../../src/assert/golden.js';
import { createFolder } from '../../project.js';
import { host } from '../redacted.js';

/** A golden in a new folder. `check` and `accept` take what `toMatchNdjson` takes, and give the findings' messages. */
export function goldenFile(stored?: string, common = {}, name = 'run.ndjson') {
  const path = createFolder(stored === undefined ? {} : { [name]: stored }).path(name);
  async function judge(update, subject, options) {
    const { findings } = await judgeGolden(
      'test',
      subject,
      path,
      { ...host, ...common, ...options },
      { update, acceptWith: () => '-u' },
    );
    return findings.map(({ message }) => message);
  }
  return {
    check: (subject, options?) => judge('none', subject, options),
    accept: (subject, options?) => judge('all', subject, options),
    read: () => (existsSync(path) ? readFileSync(path, 'utf8') : undefined),
  };
}

/** A job that gives each of the streams in turn. */
export function inTurn(...streams) {
  let run = 0;
  return () => streams[run++ % streams.length];
}
