export { createSnapshotKit, type KitOptions, type SnapshotKit } from './ink/kit.js';
export type { RenderOptions } from './ink/options.js';
export { type Hook, type HookOptions, renderHook } from './ink/render-hook.js';
export { type InkScreen, renderScreen } from './ink/render-screen.js';
export { renderAtWidths, renderSnapshot, type Snapshot } from './ink/render-snapshot.js';
export { makeStoreForSnapshot, type SnapshotStore } from './ink/store.js';
export { formatRedactedNdjson, redactNdjsonStream } from './ndjson/redact/redact.js';
export { normalizeFrame } from './screen/formats/frame.js';
export type { Cursor, Exit, Picture, Screen, TerminalState } from './screen/screen.js';
