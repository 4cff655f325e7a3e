/** Control characters, line and direction marks, and halves of a surrogate pair. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069]/gu;

/** One line that a terminal shows and does not obey. The escapes are JSON's, so JSON stays JSON. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** The time of a frame, counted from frame 0 at the tick rate. */
export function secondsAt(frame: number, tickRate: number): string {
  return `${(frame / tickRate).toFixed(3)} s`;
}
