/** What Ink has laid out. The types are here, and not in the in-process lane, so that only a check loads the code that studies them. */
export interface Layout {
  live: Sheet | undefined;
  /** Each batch of `<Static>` rows so far. */
  printed: readonly Sheet[];
}

/** What Ink paints in one go: the live area, or a batch of `<Static>` rows. */
export interface Sheet {
  root: Placed;
  painted: string;
  rules: PaintRules;
}

/** A box or a text, where the layout put it. It stays valid after Ink has unmounted. */
export interface Placed {
  /** In cells from the top left corner of the sheet. */
  x: number;
  y: number;
  width: number;
  height: number;
  /** The fork wraps a text to this, if it is the smaller width. */
  parentWidth: number;
  /** The props of `<Box>`. */
  style: Readonly<Record<string, unknown>>;
  children: Placed[];
  /** For a text, what `rowsOf` needs to draw it. */
  text: object | undefined;
  /** For a text, the innermost of the app's components around it. */
  owner: Owner | undefined;
}

export interface Owner {
  name: string;
  parent: Owner | undefined;
}

/** How the installed Ink paints a layout. */
export interface PaintRules {
  /** A text's rows, without their styles. */
  rowsOf(text: Placed): TextRow[];
  hides(box: Placed, axis: 'overflowX' | 'overflowY'): boolean;
  /** Whether every box that hides its overflow has an effect, or only the innermost. */
  nestsClips: boolean;
  /** Whether a row is cut at the terminal's edge, or runs past it. */
  cutsAtRightEdge: boolean;
  /** Without this, a margin or padding above `<Static>` pushes as many of its rows out of the paint. */
  makesRoomAboveStatic: boolean;
}

/** One row of a text, as it is wrapped or truncated, and as a `<Transform>` then changes it. */
export interface TextRow {
  laidOut: string;
  transformed: string;
}
