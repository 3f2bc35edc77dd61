import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hasVitest } from '../../project.js';
import { createWarmProject, naming, packageOf, workersIn } from './project.js';

const head = `${naming}
import { createHook } from 'node:async_hooks';
import { spawn } from 'node:child_process';
import { channel } from 'node:diagnostics_channel';
import dns from 'node:dns';
import { EventEmitter } from 'node:events';
import fs, { readlinkSync } from 'node:fs';
import http from 'node:http';
import { createRequire, register } from 'node:module';
import os from 'node:os';
import util from 'node:util';
import chalk from 'chalk';
import { uniqueId } from 'es-toolkit/compat';
import * as ink from 'ink';
import { renderSnapshot } from 'inkproof';
import React from 'react';
import { onExit } from 'signal-exit';
import { chai, expect, test, vi } from 'vitest';
import common from 'common';
import { modern } from 'modern';
import { own } from './own.js';
const require = createRequire(import.meta.url);
const h = React.createElement;
const frameOf = (App) => renderSnapshot(h(App)).frame;
const turn = () => new Promise((resolve) => require('node:timers').setTimeout(resolve, 2));
const firstIds = [uniqueId(), frameOf(() => h(ink.Text, null, React.useId()))];
`;

/** Each is a way to soil the process, and a look that shows it. With `top`, it has to stand at the top of the file. */
const undone: Record<string, [soil: string, look: string, top?: 'top']> = {
  "the app's module": ['own.n++', 'own.n'],
  'an ES package': ['modern.n++', 'modern.n'],
  'a CommonJS package': ['common.n++', "[common.n, require('common').n]"],
  "a mock of the app's": ["vi.mock('./own.js', () => ({ own: { n: 'mocked' } }))", 'own.n', 'top'],
  'a mock of Ink': [
    "vi.mock('ink', async (real) => ({ ...(await real()), Spacer: 'mocked' }))",
    'typeof ink.Spacer',
    'top',
  ],
  "a mock of Node's": ["vi.mock('node:os', () => ({ default: { EOL: 'mocked' } }))", 'os.EOL', 'top'],
  React: ['React.version = "soiled"', 'React.version'],
  chalk: ['chalk.level = 0', 'chalk.level'],
  'counters in the stack': ['firstIds.push(uniqueId())', 'firstIds'],
  'a spy': ["vi.spyOn(Math, 'abs').mockReturnValue(7)", 'Math.abs(-1)'],
  'fake timers': ['vi.useFakeTimers({ now: 0 })', '[vi.isFakeTimers(), Date.now() === 0]'],
  'a stubbed global': ["vi.stubGlobal('fetch', 1)", 'typeof fetch'],
  'a new global': ['globalThis.soil = 1', 'typeof soil'],
  'a deleted global': ['delete globalThis.escape', 'typeof escape'],
  'a lazy global': ['globalThis.CompressionStream = 1', 'typeof CompressionStream'],
  'a mark that cannot be deleted': [
    "Object.defineProperty(fs, Symbol.for('soil'), { value: 1 })",
    "Symbol.for('soil') in fs",
  ],
  'a prototype': ['Array.prototype.soil = 1', "'soil' in []"],
  "a lazy class's prototype": ['Blob.prototype.soil = 1', "'soil' in new Blob()"],
  'an unnamed prototype': ['Object.getPrototypeOf([].values()).soil = 1', "'soil' in [].values()"],
  "a function of Node's": [
    "fs.readlinkSync = 1; require('node:module').syncBuiltinESMExports()",
    '[typeof fs.readlinkSync, typeof readlinkSync]',
  ],
  "a module of Node's that loads late": ["require('node:dgram').soil = 1", "require('node:dgram').soil"],
  'a module that is asked for by name': [
    "process.getBuiltinModule('node:readline/promises').soil = 1",
    "process.getBuiltinModule('node:readline/promises').soil",
  ],
  "a setting of Node's": ['EventEmitter.defaultMaxListeners = 99', 'EventEmitter.defaultMaxListeners'],
  "inspect's options": ['util.inspect.defaultOptions.depth = 9', 'util.inspect.defaultOptions.depth'],
  'the HTTP agent': [
    'http.globalAgent = new http.Agent({ maxSockets: 3 })',
    'String(http.globalAgent.maxSockets)',
  ],
  'a loader': ["require.extensions['.soil'] = () => {}", "'.soil' in require.extensions"],
  'a new variable': ["process.env.SOIL = '1'", 'process.env.SOIL'],
  'a deleted variable': ['delete process.env.HOME', "'HOME' in process.env"],
  'the arguments': ["process.argv.push('soil')", '[process.argv.slice(1), process.execArgv]'],
  'the exit code': ['process.exitCode = 0', 'process.exitCode'],
  stdout: ['process.stdout.columns = 7', 'process.stdout.columns'],
  'the folder': ["process.chdir?.call(process, 'node_modules')", 'process.cwd()'],
  'a listener': ["process.on('soil', () => {})", "process.listenerCount('soil')"],
  'an exit handler': ['onExit(() => {})', "process.listenerCount('SIGHUP')"],
  'a timer': [
    'require("node:timers").setInterval(() => (globalThis.ticked = true), 1).unref()',
    '(await turn(), typeof ticked)',
  ],
  'a hook': [
    'createHook({ init: () => void (globalThis.hooked = true) }).enable()',
    '(await turn(), typeof hooked)',
  ],
  'a mark in the timeline': [
    "require('node:perf_hooks').performance.mark('soil')",
    "require('node:perf_hooks').performance.getEntriesByName('soil').length",
  ],
  'a matcher': [
    'expect.extend({ toSoil: () => ({ pass: true }) })',
    "'toSoil' in Object.getPrototypeOf(expect(1))",
  ],
  "chai's settings": ['chai.config.truncateThreshold = 3', 'chai.config.truncateThreshold'],
};

const lasting: typeof undone = {
  'a frozen object': ['Object.freeze(Math)', 'Object.isFrozen(Math)'],
  'a global for good': ["Object.defineProperty(globalThis, 'lasting', { value: 1 })", 'typeof lasting'],
  "a setter of Node's": ["dns.setDefaultResultOrder('ipv4first')", 'dns.getDefaultResultOrder()'],
  'a server': [
    "http.createServer().listen(0, '127.0.0.1')",
    "(await turn(), await turn(), process.getActiveResourcesInfo().includes('TCPServerWrap'))",
  ],
  'a child': ["spawn('cat')", "process.getActiveResourcesInfo().includes('ProcessWrap')"],
  'a watcher': ["fs.watch('.')", "process.getActiveResourcesInfo().includes('FSEventWrap')"],
  'an endless immediate': [
    '(function spin() { globalThis.spun = true; require("node:timers").setImmediate(spin).unref() })()',
    '(await turn(), typeof spun)',
  ],
  'a subscriber': [
    "(globalThis.kept = channel('soil')).subscribe(() => {})",
    "channel('soil').hasSubscribers",
  ],
  'a signal listener': [
    "process.on('SIGTERM', () => process.reallyExit(0))",
    "process.listeners('SIGTERM').some((each) => /reallyExit\\(0/.test(each))",
  ],
  'a module hook': [
    `register('data:text/javascript,' + encodeURIComponent('export const resolve = (name, context, next) => name === "soil" ? { url: "node:os", shortCircuit: true } : next(name, context)'))`,
    "await modern.load('soil').then(() => 'found', () => 'missing')",
  ],
};

const ways = { ...undone, ...lasting };
const looks = `({ ${Object.entries(ways)
  .map(([name, [, look]]) => `${JSON.stringify(name)}: JSON.stringify(${look})`)
  .join(',\n')} })`;

/** A test file that looks at everything, soils some of it, looks again, and writes down what it saw. */
function fileThatSoils(names: string[]) {
  const soils = (place) => names.filter((name) => ways[name][2] === place).map((name) => `${ways[name][0]};`);
  return `${head}${soils('top').join('\n')}
    test('soils', async () => {
      const out = new URL(import.meta.url + '.json');
      const before = ${looks};
      ${soils(undefined).join('\n')}
      fs.writeFileSync(out, JSON.stringify({ before, after: ${looks} }));
    });`;
}

function projectOf(files: string[][], config = {}) {
  const names = files.map((_, index) => `${String(index).padStart(2, '0')}.test.js`);
  const project = createWarmProject(
    {
      'own.js': 'export const own = { n: 0 };',
      ...packageOf('modern', 'module', 'export const modern = { n: 0, load: (name) => import(name) };'),
      ...packageOf('common', 'commonjs', 'module.exports = { n: 0 };'),
      ...Object.fromEntries(files.map((soils, index) => [names[index], fileThatSoils(soils)])),
    },
    config,
  );
  return async (env = {}) => {
    const { status, stdout, stderr } = await project.run('vitest run', { NODE_DEBUG: 'inkproof', ...env });
    expect(status, stdout + stderr).toBe(0);
    const sights = names.map((name) => JSON.parse(project.read(`${name}.json`)));
    return { sights, workers: new Set(workersIn(stdout)).size, reasons: stderr.match(/because .*/g) ?? [] };
  };
}

describe.runIf(hasVitest(4))('a warm worker', () => {
  test.for([
    ['forks', Object.keys(undone)],
    ['threads', Object.keys(undone).filter((name) => !/folder|exit handler/.test(name))],
  ] as const)('in %s undoes all that can be undone, and is kept', async ([pool, names]) => {
    const { sights, workers, reasons } = await projectOf([[], names, []], { pool })();
    const [first, soiled, last] = sights;
    expect(names.filter((name) => soiled.after[name] === first.before[name])).toEqual([]);
    expect(last).toEqual(first);
    expect({ workers, reasons }).toEqual({ workers: 1, reasons: [] });
  });

  test('is retired after each thing that cannot be undone', async () => {
    const names = Object.keys(lasting);
    const { sights, workers } = await projectOf([[], ...names.map((name) => [name]), []])();
    expect(names.filter((name, index) => sights[index + 1].after[name] === sights[0].before[name])).toEqual(
      [],
    );
    for (const { before } of sights) expect(before).toEqual(sights[0].before);
    expect(workers).toBe(names.length + 1);
  });

  test('gives generated files the results of fresh workers, in either order', async () => {
    const file = fc.tuple(
      fc.shuffledSubarray(Object.keys(undone), { maxLength: 12 }),
      fc.oneof(
        { arbitrary: fc.constant([]), weight: 4 },
        { arbitrary: fc.subarray(Object.keys(lasting), { maxLength: 1 }), weight: 1 },
      ),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(file, { minLength: 8, maxLength: 8 }), async (files) => {
        const run = projectOf(files.map((parts) => parts.flat()));
        const [fresh, warm, reversed] = [await run({ FRESH: '1' }), await run(), await run({ REVERSE: '1' })];
        expect(warm.sights).toEqual(fresh.sights);
        expect(reversed.sights).toEqual(fresh.sights);
        expect([fresh.workers, warm.workers < 8]).toEqual([8, true]);
      }),
      { seed: 14, numRuns: 2, endOnFailure: true },
    );
  });
});
