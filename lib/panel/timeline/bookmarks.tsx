import type { JSX } from 'preact';
import type { Status } from '../../inspector/types.js';
import { MAX_NOTE_LENGTH } from '../../recording/bookmarks.js';
import { classes } from '../format.js';
import type { Panel, ViewProps } from '../model.js';
import { Button, NoteInput } from '../widgets/controls.js';
import { Icon } from '../widgets/icon.js';

export function canBookmark({ game, last }: Status): boolean {
  return game?.readOnly === false && last >= 0;
}

/** Marks the frame shown at once, since a live game moves on, and then asks for the note. */
export async function addBookmark(
  panel: Panel,
  status: Status,
  frame = Math.min(status.frame, status.last),
): Promise<void> {
  const note = status.bookmarks.find((each) => each.frame === frame)?.note ?? '';
  if ((await panel.attempt((inspector) => inspector.setBookmark({ frame, note }))) === undefined) return;
  panel.noting = { frame, note };
  panel.changed();
}

export function seekBookmark(panel: Panel, { bookmarks, frame }: Status, direction: number): void {
  const beyond = bookmarks.filter((each) => Math.sign(each.frame - frame) === direction);
  const next = beyond.at(direction > 0 ? 0 : -1);
  if (next) void panel.seek(next.frame);
}

function setBookmark(panel: Panel, frame: number, note: string | undefined): void {
  void panel.attempt((inspector) => inspector.setBookmark({ frame, note }));
}

/** The field that asks for a bookmark's note. */
export function BookmarkNote({ panel, status }: ViewProps): JSX.Element | null {
  const { noting } = panel;
  if (!noting) return null;
  function end(byKey: boolean): void {
    panel.noting = undefined;
    if (byKey && status.mode === 'live') panel.releaseKeys();
    else if (byKey) panel.focus('[role=slider]');
    panel.changed();
  }
  return (
    <div class="notice">
      Bookmark at frame {noting.frame}
      <NoteInput
        key={noting.frame}
        label="Note of the bookmark"
        placeholder="What happened here?"
        value={noting.note}
        maxLength={MAX_NOTE_LENGTH}
        takesFocus
        onCommit={(note) => setBookmark(panel, noting.frame, note)}
        onEnd={end}
      />
    </div>
  );
}

export function Bookmarks({ panel, status }: ViewProps): JSX.Element | null {
  if (panel.noting || status.bookmarks.length === 0) return null;
  return (
    <ul class="bookmarks" aria-label="Bookmarks">
      {status.bookmarks.map(({ frame, note }) => (
        <li key={frame} class={classes('chip', frame === status.frame && 'is-current')}>
          <Icon name="bookmark" />
          <button
            type="button"
            title={note}
            onClick={() => void panel.seek(frame)}
            onDblClick={() => canBookmark(status) && void addBookmark(panel, status, frame)}
          >
            <b>{frame}</b> {note}
          </button>
          {canBookmark(status) && (
            <Button
              icon="close"
              label={`Remove the bookmark at frame ${frame}`}
              onClick={() => setBookmark(panel, frame, undefined)}
            />
          )}
        </li>
      ))}
    </ul>
  );
}
