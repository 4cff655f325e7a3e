import type { JSX } from 'preact';
import type { Status } from '../inspector/types.js';
import { BlindSpotNotice } from './blind-spots.js';
import { editNotices } from './edit-notices.js';
import { loadIntoGame, showFile } from './files.js';
import { classes } from './format.js';
import type { Notice, ViewProps } from './model.js';
import { BookmarkNote, Bookmarks } from './timeline/bookmarks.js';
import { Button, Progress } from './widgets/controls.js';
import { Icon } from './widgets/icon.js';

/** The strip at the foot of the panel. It is there so that a message never moves what the pointer is on. */
export function Notices({ panel, status }: ViewProps): JSX.Element {
  const { game } = status;
  const hit = game?.paused && game.marks.find(({ kind, frame }) => kind === 'breakpoint' && frame === status.frame);
  const notices = [
    panel.offer,
    ...panel.working,
    ...fileNotices({ panel, status }),
    game?.stopped && {
      tone: 'error',
      text: 'Recording has stopped: the state outgrew maxBytes, or the rewind was disposed.',
    },
    status.withoutState && {
      tone: 'info',
      text: `${status.withoutState} frames have no state, so the playhead passes over them. ${game ? 'Showing them takes the right to run the game.' : 'Load the file into the game, or run tickback fill.'}`,
    },
    ...pictureNotices(status),
    ...editNotices({ panel, status }),
    hit && { tone: 'info', text: `Paused by a breakpoint: ${hit.text}` },
    panel.notice &&
      (panel.notice.frame ?? status.frame) === status.frame && {
        onDismiss: () => panel.say(undefined),
        ...panel.notice,
      },
  ].filter((notice): notice is Notice => Boolean(notice));
  return (
    <div class="notices">
      {notices.map((notice) => (
        <NoticeRow key={notice.text} {...notice} />
      ))}
      {game && <BlindSpotNotice game={game} />}
      <BookmarkNote panel={panel} status={status} />
      <div class="chips">
        {game && game.breakpoints.length > 0 && (
          <ul class="breakpoints" aria-label="Breakpoints">
            {game.breakpoints.map(({ id, text }) => (
              <li key={id} class="chip">
                <Icon name="breakpoint" />
                <span>{text}</span>
                <Button
                  icon="close"
                  label={`Remove the breakpoint ${text}`}
                  disabled={game.readOnly}
                  onClick={() => void panel.attempt((inspector) => inspector.removeBreakpoint({ id }))}
                />
              </li>
            ))}
          </ul>
        )}
        <Bookmarks panel={panel} status={status} />
        <FrameSource {...status} />
      </div>
    </div>
  );
}

/** Says whether the frame shown was stored or run again. It stays at a stored one, so that scrubbing does not resize the strip. */
function FrameSource({ rerun, game, mode }: Status): JSX.Element | null {
  if (game?.unrecorded) return null;
  if (!rerun) return mode !== 'live' && game && game.cost.stateEvery > 1 ? <span class="dim">Stored state</span> : null;
  const { checkedAt } = rerun;
  const end =
    checkedAt === undefined
      ? 'No stored state follows it.'
      : `The run ended in the stored state of frame ${checkedAt}, value for value.`;
  const hint = `This frame was made again from its inputs. ${end} In this frame itself, only the values nearest to the roots could be compared. If the game has state that is not tracked, another value may differ from what it was.`;
  return (
    <span class="dim" title={hint}>
      Run again, {checkedAt === undefined ? 'not fully checked' : `checked at frame ${checkedAt}`}
    </span>
  );
}

/** What a server's match has done under this viewer's picture. */
function pictureNotices({ moves, mode, frame, last, displaced, game }: Status): Notice[] {
  const notices: Notice[] = [];
  if (displaced) {
    const text =
      displaced.cause === 'evicted'
        ? `Frame ${displaced.from} has left the history, which is full. This is the oldest frame, ${frame}.`
        : `The run that you paused at frame ${displaced.from} was replaced. This is frame ${frame} of the new one.`;
    notices.push({ tone: 'error', text });
  }
  if (moves === 'picture' && game?.replayProgress !== undefined)
    notices.push({ tone: 'info', text: 'The game is paused for a replay, and is put back afterwards.' });
  else if (moves === 'picture' && game?.paused && game.frame < last && (mode === 'live' || frame !== game.frame))
    notices.push({ tone: 'info', text: `The game has been restored to frame ${game.frame}.` });
  return notices;
}

function fileNotices({ panel, status }: ViewProps): Notice[] {
  const { file } = panel;
  const { label, crash, lost = [] } = status.file ?? {};
  const notices: Notice[] = [];
  if (file) {
    const load = { label: 'Load into the game', run: () => void loadIntoGame(panel, file, status.frame) };
    const close = { label: 'Close the file', run: () => showFile(panel, undefined) };
    const text = `Viewing ${file.name}${label ? ` (${label})` : ''}`;
    notices.push({ tone: 'info', text, actions: panel.options.standalone ? [close] : [load, close] });
  } else if (label) notices.push({ tone: 'info', text: label });
  if (crash)
    notices.push({ tone: 'error', text: `It crashed at frame ${crash.frame}. ${crash.name}: ${crash.message}` });
  if (lost.length > 0) notices.push({ tone: 'error', text: lost.map(({ message }) => message).join(' ') });
  return notices;
}

function NoticeRow({ tone, text, progress, actions, onDismiss }: Notice): JSX.Element {
  return (
    <div class={classes('notice', tone === 'error' && tone)}>
      <span role={tone === 'error' ? 'alert' : 'status'}>{text}</span>
      {tone === 'busy' && <Progress label={text} share={progress} />}
      {actions?.map(({ label, run }) => (
        <Button label={label} onClick={run} />
      ))}
      {onDismiss && <Button icon="close" label="Dismiss" onClick={onDismiss} />}
    </div>
  );
}
