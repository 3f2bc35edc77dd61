/** A position in a file. Lines and columns count from 1. */
export interface Place {
  /** Names the file. For a scenario's output, it is `<stdout>` or `<stderr>`. */
  file?: string | undefined;
  /** Gives the line, counted from 1. */
  line?: number | undefined;
  /** Gives the column, counted from 1. */
  column?: number | undefined;
}

/** A fault in what the user supplied. The command prints its message, with no stack, and exits 2. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
  readonly file: string | undefined;
  readonly line: number | undefined;
  readonly column: number | undefined;

  constructor(
    /** The message without its position. */
    readonly reason: string,
    place: Place = {},
  ) {
    const where = describePlace(place);
    super(where ? `${where}: ${reason}` : reason);
    this.file = place.file;
    this.line = place.line;
    this.column = place.column;
  }
}

function describePlace({ file, line, column }: Place): string {
  if (line === undefined) return file ?? '';
  if (file !== undefined && column !== undefined) return `${file}:${line}:${column}`;
  return [file, `line ${line}`, column && `column ${column}`].filter(Boolean).join(', ');
}
