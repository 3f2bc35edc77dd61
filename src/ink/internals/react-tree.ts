// Reads React's fiber tree: which components are mounted, what they hold, and what text they show.
import { requireMembers } from '../../host/members.js';
import { Boundary } from '../boundary.js';

export interface Tree {
  /** The app's own components, and above them Ink's, whose state says what has the focus. */
  components: Component[];
  /** Each outermost `<Text>` that is not hidden, in order. */
  lines: Line[];
  /** The style of each box and text, with its depth. With the lines, they decide the layout. */
  styles: unknown[];
  /** Where each value of `useId` belongs. React counts those across mounts, and Ink 8 names the focus by one. */
  ids: Map<unknown, string>;
}

export interface Component {
  name: string;
  /** Says where it is in the tree, in the same way on every mount. */
  path: string;
  isApp: boolean;
  isInList: boolean;
  /** Its state, refs and context value, and the objects among its props and memos that may change in place. */
  held: unknown[];
  /** The component itself, and the functions among its props and hooks. */
  code: object[];
}

export interface Line {
  text: string;
  /** The path of the outermost list that it is in. */
  list: string | undefined;
}

interface Fiber {
  tag: number;
  type: unknown;
  key: string | null;
  index: number;
  child: Fiber | null;
  sibling: Fiber | null;
  memoizedProps: unknown;
  memoizedState: unknown;
}

interface HostProps {
  style?: { display?: string };
  internal_static?: boolean;
}

interface Hook {
  memoizedState: unknown;
  queue: { lastRenderedReducer?: unknown } | null;
  next: Hook | null;
}

/** React's work tags, which are the same in versions 18 and 19. */
const [CLASS, HOST, TEXT, FRAGMENT, PROVIDER, OFFSCREEN] = [1, 5, 6, 7, 10, 22];
const HAS_HOOKS = new Set([0, 11, 15]);
const inksOwn = new Set(['Box', 'Text', 'Transform', 'Newline', 'Spacer']);

export function requireTree(root: unknown): void {
  requireMembers("React's fiber", root, {
    number: ['tag', 'child.index'],
    object: ['child.sibling', 'child.memoizedProps', 'child.memoizedState'],
  });
}

export function readTree(root: unknown): Tree {
  const tree: Tree = { components: [], lines: [], styles: [], ids: new Map() };
  function visit(parent: Fiber, above: string, isApp: boolean, outer?: string, around?: Line): void {
    const list = outer ?? (isList(parent) ? above : undefined);
    const isInList = list !== undefined;
    for (let fiber = parent.child; fiber; fiber = fiber.sibling) {
      let [path, line] = [`${above}/${fiber.index}`, around];
      if (fiber.tag === TEXT && line) line.text += String(fiber.memoizedProps);
      else if (fiber.tag === OFFSCREEN && fiber.memoizedState !== null) continue;
      else if (fiber.tag === HOST) {
        const { style, internal_static: isStatic } = fiber.memoizedProps as HostProps;
        // New `<Static>` rows stay in the tree until the next commit, which an app that exits may not make.
        if (style?.display === 'none' || isStatic) continue;
        tree.styles.push(path.length, style);
        if (fiber.type === 'ink-text' && !line) tree.lines.push((line = { text: '', list }));
      } else if (fiber.tag === CLASS || fiber.tag === PROVIDER || HAS_HOOKS.has(fiber.tag)) {
        const name = fiber.tag === PROVIDER ? '' : nameOf(fiber.type);
        if (!inksOwn.has(name)) {
          const component: Component = { name, path: (path += name), isApp, isInList, held: [], code: [] };
          gather(fiber, component, tree.ids);
          tree.components.push(component);
        }
      }
      visit(fiber, path, isApp || fiber.type === Boundary, list, line);
    }
  }
  visit(root as Fiber, '', false);
  return tree;
}

/** A list is an array that the app has given keys. `Children.toArray` gives keys that start with a dot. */
function isList({ tag, child, memoizedProps: props }: Fiber): boolean {
  if (!child || child.key === null || child.key.startsWith('.')) return false;
  if (tag === HOST || tag === PROVIDER) return Array.isArray((props as { children?: unknown }).children);
  return tag === FRAGMENT ? Array.isArray(props) : typeof child.sibling?.key === 'string';
}

function nameOf(type: unknown): string {
  const { displayName, name, render } = type as { displayName?: string; name?: string; render?: unknown };
  return displayName ?? name ?? (render ? nameOf(render) : '');
}

function gather(fiber: Fiber, { path, isApp, held, code }: Component, ids: Tree['ids']): void {
  const props = (fiber.memoizedProps ?? {}) as Record<string, unknown>;
  if (fiber.tag === PROVIDER) return void (isApp && held.push(props['value']));
  if (fiber.tag === CLASS) held.push(fiber.memoizedState);
  const others: unknown[] = isApp ? Object.values(props) : [];
  for (let hook = fiber.tag === CLASS ? null : (fiber.memoizedState as Hook | null); hook; hook = hook.next) {
    const value = hook.memoizedState as { current?: unknown; deps?: unknown[] | null } | null;
    if (hook.queue) {
      held.push(value);
      others.push(hook.queue.lastRenderedReducer);
    } else if (typeof value === 'string') ids.set(value, `${path} ${ids.size}`);
    else if (!isApp || typeof value !== 'object' || value === null) continue;
    else if (Array.isArray(value)) others.push(value[0]);
    else if ('current' in value) {
      held.push(value.current);
      others.push(value.current);
    } else others.push(...(value.deps ?? []).filter((each) => typeof each === 'function'));
  }
  if (!isApp) return;
  for (const value of [(fiber.type as { render?: unknown }).render ?? fiber.type, ...others]) {
    if (typeof value === 'function') code.push(value);
    if (mayChangeInPlace(value)) held.push(value);
  }
}

/** A store, or an instance of a class. Plain data among props and memos comes from state that is held elsewhere. */
function mayChangeInPlace(value: unknown): boolean {
  if (Object(value) !== value || Array.isArray(value)) return false;
  if ('subscribe' in (value as object)) return true;
  return typeof value === 'object' && Object.getPrototypeOf(value) !== Object.prototype;
}
