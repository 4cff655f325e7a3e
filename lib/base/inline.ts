/** How a value is spelt on one line. The console has one style for live objects, and the panel one for recorded ones. */
export interface InlineStyle<Part> {
  /** The text of a part that is not opened at this depth, or undefined to open it. */
  closed(part: Part, depth: number): string | undefined;
  brackets(part: Part): [open: string, close: string];
  /** Is read only as far as the line goes. */
  parts(part: Part): Iterable<Part>;
  /** What stands before a part, such as `hp: `. */
  label(part: Part): string;
  /** Whether there is room for one more part after these. */
  hasRoom(texts: readonly string[], depth: number): boolean;
}

/** A value on one line, with `…` for the parts that do not fit. `depth` counts down on the way in. */
export function formatInline<Part>(style: InlineStyle<Part>, value: Part, depth: number): string {
  const closed = style.closed(value, depth);
  if (closed !== undefined) return closed;
  const texts: string[] = [];
  for (const part of style.parts(value)) {
    const fits = style.hasRoom(texts, depth);
    texts.push(fits ? style.label(part) + formatInline(style, part, depth - 1) : '…');
    if (!fits) break;
  }
  const [open, close] = style.brackets(value);
  return open + texts.join(', ') + close;
}
