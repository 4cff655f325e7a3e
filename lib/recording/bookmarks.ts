import { checkArgument } from '../base/check.js';
import { TickbackError } from '../base/errors.js';

// Together these keep a file's description within what a reader accepts.
export const MAX_NOTE_LENGTH = 300;
const MAX_BOOKMARKS = 200;

/** A frame that someone has marked. */
export interface Bookmark {
  frame: number;
  note: string;
}

const isNote = (note: unknown): boolean => typeof note === 'string' && note.length <= MAX_NOTE_LENGTH;

/** `count` is how many other bookmarks the history has. */
export function checkBookmark(note: string, count: number): void {
  checkArgument("A bookmark's note", note, [isNote, `a string of up to ${MAX_NOTE_LENGTH} characters`]);
  if (count < MAX_BOOKMARKS) return;
  const message = `A history keeps ${MAX_BOOKMARKS} bookmarks. Remove one, or use log() for what happens often.`;
  throw new TickbackError('BAD_ARGUMENT', message);
}

/** The bookmarks in a file's description. Whatever is not one is left out, so that the frames still open. */
export function readBookmarks(list: unknown): Bookmark[] {
  return (Array.isArray(list) ? (list as (Bookmark | null)[]) : [])
    .filter((each): each is Bookmark => Number.isInteger(each?.frame) && isNote(each!.note))
    .slice(0, MAX_BOOKMARKS)
    .map(({ frame, note }) => ({ frame, note }))
    .sort((a, b) => a.frame - b.frame);
}
