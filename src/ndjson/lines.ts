import { isAscii, isUtf8 } from 'node:buffer';
import { nestsDeeperThan, restoreExact } from '../json/exact.js';
import { isObject } from '../json/value.js';
import { InputError } from '../messages/input-error.js';
import { explainMalformed, type Fault, INVALID_UTF8, JSON_ARRAY, UTF16 } from './malformed.js';

export type Chunk = string | Uint8Array;

export interface MalformedLine extends Fault {
  line: number;
  /** Unmasked: it may hold a secret. */
  text: string;
}

export interface LineReaderOptions {
  /** Called for each line that holds JSON. Lines count from 1, and blank ones are counted but skipped. */
  onLine(value: unknown, line: number, text: string): void;
  /** Default: throw an `InputError`. */
  onMalformed?: ((malformed: MalformedLine) => void) | undefined;
  /** Is offered each line that starts like an object, and returns true if it has dealt with it. */
  shortcut?: ((text: string, line: number) => boolean) | undefined;
  /** Is told each line that is not blank, before anything else. */
  onText?: ((text: string, line: number) => void) | undefined;
  /** Take an array of objects for an event even if it is the only line. Default: false. */
  allowLoneArray?: boolean | undefined;
  /** Names the input in errors. */
  file?: string | undefined;
  /** Keep long numbers and repeated keys (see `restoreExact`). Default: false, which is `JSON.parse`. */
  exact?: boolean | undefined;
}

export interface LineReader {
  /** Takes the next piece of the input, which may be cut anywhere. A line past a limit throws. */
  write(chunk: Chunk): void;
  end(): void;
}

export const MAX_DEPTH = 1000;

/** Reads a whole stream that is in memory. */
export function readLines(input: Chunk, options: LineReaderOptions): void {
  const reader = createLineReader(options);
  reader.write(input);
  reader.end();
}

/** The events of a whole stream that is in memory. */
export function parseLines(input: Chunk, file?: string): unknown[] {
  const events: unknown[] = [];
  readLines(input, { file, onLine: (event) => void events.push(event) });
  return events;
}

/** Splits on `\n` alone, since `readline` also splits at U+2028, which is valid inside a JSON string. */
export function createLineReader(options: LineReaderOptions): LineReader {
  const { file, exact = false, shortcut } = options;
  let line = 0;
  let openText = '';
  let openBytes: Buffer[] = [];
  let openSize = 0;
  let isFirst = true;
  let isUnreadable = false;
  // An array of objects is an event if more lines follow, and otherwise a whole stream in the wrong format.
  let heldArray: { value: unknown; line: number; text: string } | undefined;

  function report(fault: Fault, text: string, at = line): void {
    if (!options.onMalformed) throw new InputError(fault.reason, { file, line: at });
    options.onMalformed({ ...fault, line: at, text });
  }

  function refuseLongLine(bytes: number, at: number): void {
    if (bytes > MAX_LINE_BYTES)
      throw new InputError('this line is over the limit of 64 MiB.', { file, line: at });
  }

  function takeLine(raw: string, isLast: boolean, isValidUtf8 = true): void {
    line++;
    if (isUnreadable) return;
    if (raw.length > MAX_LINE_BYTES / 3) refuseLongLine(Buffer.byteLength(raw), line);
    let text = raw.endsWith('\r') ? raw.slice(0, -1) : raw;
    if (text[0] !== '{') {
      // Joined files have a byte order mark at the start of each part.
      if (text[0] === '\uFEFF') text = text.slice(1);
      if (text.trim() === '') return;
    }
    options.onText?.(text, line);
    const wasFirst = isFirst;
    isFirst = false;
    if (heldArray) options.onLine(heldArray.value, heldArray.line, heldArray.text);
    heldArray = undefined;
    if (text[0] === '{' && isValidUtf8 && shortcut?.(text, line)) return;
    if (wasFirst && LOOKS_UTF16.test(text)) {
      isUnreadable = true;
      return report(UTF16, text);
    }
    if (!isValidUtf8) return report(INVALID_UTF8, text);
    if (nestsDeeperThan(text, MAX_DEPTH)) {
      throw new InputError('this line nests deeper than the limit of 1,000 levels.', { file, line });
    }
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch (error) {
      return report(explainMalformed(text, (error as Error).message, isLast), text);
    }
    if (exact) value = restoreExact(text, value);
    if (wasFirst && !options.allowLoneArray && Array.isArray(value) && value.every(isObject))
      heldArray = { value, line, text };
    else options.onLine(value, line, text);
  }

  function takeText(text: string): void {
    let start = 0;
    for (let end; (end = text.indexOf('\n', start)) !== -1; start = end + 1) {
      takeLine(openText + text.slice(start, end), false);
      openText = '';
    }
    openText += text.slice(start);
    refuseLongLine(openText.length, line + 1);
  }

  /** Decodes the bytes held so far, which end where a line or the input does. */
  function takeOpenBytes(): void {
    const bytes = openBytes.length === 1 ? openBytes[0]! : Buffer.concat(openBytes);
    openBytes = [];
    openSize = 0;
    if (isAscii(bytes)) return takeText(bytes.toString('latin1'));
    if (isUtf8(bytes)) return takeText(bytes.toString());
    for (let start = 0; start < bytes.length;) {
      const end = bytes.indexOf(NEWLINE, start);
      const piece = bytes.subarray(start, end === -1 ? undefined : end);
      const text = openText + piece.toString();
      openText = '';
      // An input that stops inside a character is cut short, not wrongly encoded.
      takeLine(text, end === -1, isUtf8(piece) || (end === -1 && text.endsWith('\uFFFD')));
      start += piece.length + 1;
    }
  }

  function takeBytes(bytes: Buffer): void {
    const whole = bytes.lastIndexOf(NEWLINE) + 1;
    if (whole > 0) {
      openBytes.push(bytes.subarray(0, whole));
      takeOpenBytes();
    }
    if (whole === bytes.length) return;
    // A copy, because the caller may fill its buffer again.
    openBytes.push(Buffer.from(bytes.subarray(whole)));
    refuseLongLine((openSize += bytes.length - whole), line + 1);
  }

  return {
    write(chunk) {
      if (typeof chunk === 'string') {
        if (openSize > 0) takeOpenBytes();
        return takeText(chunk);
      }
      if (!ArrayBuffer.isView(chunk)) throw new TypeError('A stream has to be made of strings or bytes.');
      const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
      for (let at = 0; at < bytes.length; at += BLOCK_BYTES) takeBytes(bytes.subarray(at, at + BLOCK_BYTES));
    },
    end() {
      if (openSize > 0) takeOpenBytes();
      if (openText) takeLine(openText, true);
      if (heldArray) report(JSON_ARRAY, heldArray.text, heldArray.line);
      openText = '';
      heldArray = undefined;
    },
  };
}

const MAX_LINE_BYTES = 64 * 1024 * 1024;
const BLOCK_BYTES = 64 * 1024;
const NEWLINE = 10;
// Read as UTF-8, its byte order mark is two invalid bytes, and every other byte of ASCII text is NUL.
const LOOKS_UTF16 = /^(?:\uFFFD\uFFFD(?:.?\0|$)|\0?[^\0]\0(?:[^\0]\0|$))/s;

export function isChunk(input: unknown): input is Chunk {
  return typeof input === 'string' || ArrayBuffer.isView(input);
}
