import type { ReactNode } from 'react';
import { findMissingMember, type Members } from '../../host/members.js';
import type { Root } from './react-work.js';
import { unknownInk } from './versions.js';

/** The private members that every supported Ink has. `differences.ts` holds those that only some have. */
export interface InkInstance {
  options: {
    stdout: { columns: number; rows: number; [member: string]: unknown };
    debug: boolean;
    onRender?: unknown;
  };
  container: Root;
  rootNode: InkNode & {
    staticNode?: InkNode;
    onComputeLayout: () => void;
    onRender: () => void;
    onImmediateRender: () => void;
  };
  log: { clear: () => void };
  fullStaticOutput: string;
  render: (element: ReactNode) => void;
  /** Every exit of the app's ends here, with the error if there is one. */
  unmount: (error?: unknown) => void;
  resized: () => void;
  onRender: () => unknown;
  calculateLayout: () => void;
  writeToStdout: (text: string) => void;
  writeToStderr: (text: string) => void;
}

/** A node of Ink's tree. These members come and go with the app's elements, so the canary checks them. */
export interface InkNode {
  nodeName: string;
  nodeValue: string;
  childNodes: InkNode[];
  style: { textWrap?: string; borderStyle?: unknown };
  internal_transform?: unknown;
  yogaNode?: { getComputedHeight(): number; markDirty(): void; free(): void } | undefined;
}

const members: Members = {
  function: [
    'render',
    'unmount',
    'resized',
    'onRender',
    'calculateLayout',
    'writeToStdout',
    'writeToStderr',
    'log.clear',
    'rootNode.onComputeLayout',
    'rootNode.onRender',
    'rootNode.onImmediateRender',
    'rootNode.yogaNode.getComputedHeight',
    'rootNode.yogaNode.markDirty',
    'rootNode.yogaNode.free',
  ],
  object: ['options.stdout', 'container', 'rootNode.childNodes'],
  string: ['fullStaticOutput'],
  boolean: ['options.debug'],
};

/**
 * Gets the instance that `start` makes, before it has rendered anything.
 * Ink's `render` files a new instance in a WeakMap under stdout, and nothing else exposes it.
 */
export function catchInstance(stdout: object, start: () => void): InkInstance {
  // oxlint-disable-next-line typescript/unbound-method
  const { set } = WeakMap.prototype;
  let ink: InkInstance | undefined;
  let renderElement: InkInstance['render'] | undefined;
  WeakMap.prototype.set = function (key: object, value: InkInstance): WeakMap<object, InkInstance> {
    if (key !== stdout) return set.call(this, key, value);
    [ink, renderElement] = [value, value.render];
    value.render = (): void => {};
    return this;
  };
  try {
    start();
  } finally {
    WeakMap.prototype.set = set;
  }
  if (!ink) throw unknownInk('its render() made no instance. If a test mocks Ink, keep the real render()');
  ink.render = renderElement as InkInstance['render'];
  requireInkMembers(ink, members);
  return ink;
}

export function requireInkMembers(ink: object, wanted: Members): void {
  const missing = findMissingMember(ink, wanted);
  if (missing) throw unknownInk(`its instance has no ${missing}`);
}

/** Runs Ink with its own writes kept from the terminal, and gives them. */
export function muted({ options }: InkInstance, work: (write: (text: string) => void) => void): string[] {
  const { stdout } = options;
  const written: string[] = [];
  const keep = (text: string): number => written.push(text);
  options.stdout = { columns: stdout.columns, rows: stdout.rows, isTTY: true, write: keep };
  try {
    work(keep);
  } finally {
    options.stdout = stdout;
  }
  return written;
}

export function someNode(node: InkNode, holds: (node: InkNode) => boolean): boolean {
  return (
    node.nodeName !== '#text' && (holds(node) || node.childNodes.some((child) => someNode(child, holds)))
  );
}
