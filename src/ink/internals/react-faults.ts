import { format } from 'node:util';
import React from 'react';
import * as jsxDevRuntime from 'react/jsx-dev-runtime';
import * as jsxRuntime from 'react/jsx-runtime';
import { requireMembers } from '../../host/members.js';
import type { Fault } from '../../screen/driver/checks.js';
import { lasting } from '../scope/scope.js';
import { readClosure } from './closure.js';

/*
 * React gives most warnings once in a process, so only the first test to cause one would fail. It remembers them in
 * tables that are private to its modules, and we empty those. A warning that it remembers in any other way cannot be
 * brought back, and so fails no test: a verdict must not depend on the order of tests.
 */

const isReact18 = React.version.startsWith('18.');
const tableNames = /^(didWarn|ownerHas|warnedAbout|loggedTypeFailures)/;
let tables: object[] | undefined;
let reconcilerFunction: unknown;

/** Warnings that React remembers in a plain variable. */
const givenOnce = [
  'Using Maps as children',
  'Using (Generators|Iterators) as children',
  'was scheduled from inside an update function',
  'getSnapshot should be cached',
  'getServerSnapshot should be cached',
  'is reassigning its own `this.props`',
  'The `value` prop is required',
  'Rendering <Context[.\\w]*> (directly )?is not supported',
  'Cannot update during an existing state transition',
  "state update on a component that hasn't mounted yet",
  'Render methods should be a pure function',
  '`(key|ref)` is not a prop',
];
/** Warnings about the test's set-up, and notice of what a later React will drop, which old Ink components all get. */
const notFaults = [
  '\\bact\\(',
  '`act`',
  'Detected multiple renderers',
  'Support for defaultProps will be removed',
];
const ignored = new RegExp([...givenOnce, ...notFaults].join('|'));

/** `fromReconciler` is any function that was defined inside Ink's copy of React's reconciler. */
export function findWarningTables(fromReconciler: unknown): void {
  reconcilerFunction = fromReconciler;
  const found = [fromReconciler, React.createElement, jsxRuntime.jsx, jsxDevRuntime.jsxDEV]
    .flatMap((each) => readClosure(each) ?? [])
    .flatMap((variables) =>
      Object.keys(variables).flatMap((name) => (tableNames.test(name) ? [variables[name]] : [])),
    )
    .filter((value): value is object => typeof value === 'object' && value !== null);
  tables = found.length > 0 ? found : undefined;
}

/** Makes React give its warnings afresh. */
export function forgetWarnings(): void {
  for (const table of tables ?? []) {
    if (table instanceof Set) {
      if (table.size > 0) table.clear();
    } else for (const key in table) Reflect.deleteProperty(table, key);
  }
}

/** Hears React's warnings about one app, and the errors that the app's boundaries catch. */
export class ReactFaults {
  readonly #report: (fault: Fault) => void;
  readonly #heard = new Set<string>();
  readonly #keyless: Element[] = [];

  constructor(report: (fault: Fault) => void) {
    this.#report = report;
  }

  /** React 19 tells the root of each caught error. React 18 only logs that there was one. */
  watch(root: object): void {
    if (isReact18) return keepLoggedErrors();
    requireMembers("React's root", root, { function: ['onCaughtError'] });
    Reflect.set(root, 'onCaughtError', (error: unknown, { componentStack = '' }) =>
      this.#report(caught({ error }, /at (\S+)/.exec(componentStack)?.[1])),
    );
  }

  /** Takes the arguments of React's call to `console.error`. The result is whether they are new, and so worth printing. */
  hear(args: unknown[]): boolean {
    const text = format(...args).replace(/^Warning: /, '');
    forgetWarnings();
    if (text.startsWith('The above error occurred')) {
      this.#report(caught(lastLogged, /<(.+?)>/.exec(text)?.[1]));
      lastLogged = undefined;
      return true;
    }
    if (this.#heard.has(text)) return false;
    this.#heard.add(text);
    if (!isReact18 && text.includes('unique "key" prop')) this.#keyless.push(...keylessChildren());
    const recurs = tables !== undefined || text.includes('two children with the same key');
    if (recurs && !ignored.test(text))
      this.#report({
        check: 'react-warning',
        headline: `React warned: ${text.replace(/\n +at [^]*/, '').trim()}`,
      });
    return true;
  }

  /** React also marks each element that it has found to lack a key, and a later test may render the same element. */
  close(): void {
    for (const { _store } of this.#keyless) if (_store) _store.validated = 0;
  }
}

interface Element {
  key: unknown;
  _store?: { validated: number };
}

/** The elements with no key in the list that React is working on. */
function keylessChildren(): Element[] {
  const fiber = readClosure(reconcilerFunction)?.[0]?.['workInProgress'] as
    | { pendingProps: unknown }
    | undefined;
  const props = fiber?.pendingProps;
  // A list among other children has a fiber of its own, whose props are the list.
  const list: unknown = Array.isArray(props) ? props : Reflect.get(Object(props), 'children');
  // JSX freezes children that are written out one by one, which need no keys.
  if (!Array.isArray(list) || Object.isFrozen(list)) return [];
  return list.filter((child) => React.isValidElement(child) && child.key === null) as Element[];
}

function caught(thrown: { error: unknown } | undefined, component: string | undefined): Fault {
  const what = thrown ? ` ${format('%s', Reflect.get(Object(thrown.error), 'message') ?? thrown.error)}` : '';
  return {
    check: 'caught-error',
    headline: `${component ? `<${component}>` : 'a component'} threw, and an error boundary of the app's caught it${what && ':'}${what}`,
    cause: thrown?.error,
  };
}

let lastLogged: { error: unknown } | undefined;

/** React 18 leaves the error out of its log, but reads this member of it just before. */
function keepLoggedErrors(): void {
  lasting.intercept(Error.prototype, '_suppressLogging', (error) => void (lastLogged = { error }));
}
