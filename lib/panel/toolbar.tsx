import type { JSX } from 'preact';
import { describeCost, formatCost } from './cost.js';
import { openFile, save } from './files.js';
import { classes, formatBytes, formatTime, percent } from './format.js';
import type { ViewProps } from './model.js';
import { DOCKS, SPEEDS, THEMES } from './settings.js';
import { backToLive, continueHere, pause, play, step, toggleLoop, togglePlay } from './transport.js';
import { Button, FileButton, FrameInput } from './widgets/controls.js';

const MODES = { live: 'Live', paused: 'Paused', playing: 'Playing' };

export function Toolbar(props: ViewProps): JSX.Element {
  const { panel, status } = props;
  return (
    <div class="toolbar">
      <Transport {...props} />
      <div class="group readout">
        <FrameInput
          class="frame-input"
          label="Go to frame"
          value={Math.max(0, status.frame)}
          onCommit={(frame) => {
            void panel.seek(frame);
            panel.focus('[role=slider]');
          }}
        />
        <span class="dim last-frame wide-only">/ {Math.max(0, status.last)}</span>
        <span class="time">{formatTime(status.frame, status.tickRate)}</span>
      </div>
      <GameControls {...props} />
      <Tools {...props} />
    </div>
  );
}

function Transport({ panel, status }: ViewProps): JSX.Element {
  const { mode, speed, loop } = status;
  const isPaused = mode === 'paused';
  /** Focuses the timeline after the action, since a user who has stopped the game wants the arrow keys to step it. */
  const act = (action: () => void) => (): void => {
    if (mode === 'live') panel.focus('[role=slider]');
    action();
  };
  function onSpeed({ currentTarget }: { currentTarget: HTMLSelectElement }): void {
    panel.set({ speed: Number(currentTarget.value) });
    if (speed !== 0) play(panel, Math.sign(speed));
  }
  return (
    <fieldset class="group" aria-label="Playback" disabled={status.last < 0}>
      <Button icon="stepBack" label="Step back" hint="Step back (←)" onClick={act(() => step(panel, -1))} />
      <Button
        icon="playBack"
        label="Play backwards"
        hint="Play backwards (J)"
        pressed={speed < 0}
        onClick={act(() => (speed < 0 ? pause(panel) : play(panel, -1)))}
      />
      <Button
        class="main"
        icon={isPaused ? 'play' : 'pause'}
        label={isPaused ? 'Play' : 'Pause'}
        hint={isPaused ? 'Play (Space)' : 'Pause (Space, or F9 anywhere)'}
        onClick={act(() => togglePlay(panel, status))}
      />
      <Button icon="stepOn" label="Step forwards" hint="Step forwards (→)" onClick={act(() => step(panel, 1))} />
      <Button
        icon="loop"
        label="Loop"
        hint="Loop (R). Shift-drag on the timeline to mark the range"
        pressed={loop !== undefined}
        onClick={act(() => toggleLoop(panel, status))}
      />
      <select class="quiet" aria-label="Speed" title="Speed" value={panel.settings.speed} onChange={onSpeed}>
        {[...new Set([...SPEEDS, panel.settings.speed])].map((each) => (
          <option value={each}>{each}×</option>
        ))}
      </select>
    </fieldset>
  );
}

function GameControls({ panel, status }: ViewProps): JSX.Element {
  const { game, mode, frame, last, moves } = status;
  const isRemote = moves === 'picture' && game?.readOnly === false;
  const command = (name: 'pauseGame' | 'resumeGame') => (): void =>
    void panel.attempt((inspector) => inspector[name]({}));
  const restore = (): void => void panel.attempt((inspector) => inspector.restoreGame({ frame }));
  const behindFile = panel.targetStatus?.game;
  const label = mode === 'live' && game?.paused ? 'Game paused' : MODES[mode];
  // Buttons come and go only at the end of the row, so that none slides under the pointer.
  return (
    <div class={classes('group game-controls', isRemote && 'is-remote', panel.file && 'of-file')}>
      <span class="mode" role="status">
        {panel.file ? `File ${label.toLowerCase()}` : label}
      </span>
      {behindFile && (
        <span class={classes('mode', !behindFile.paused && 'is-live')} role="status">
          {behindFile.paused ? 'Game paused' : 'Game live'}
        </span>
      )}
      {isRemote && (
        <Button
          class="for-all"
          label={game.paused ? 'Resume game' : 'Pause game'}
          hint={game.paused ? `The game goes on from frame ${game.frame}, for every viewer` : 'For every viewer'}
          onClick={command(game.paused ? 'resumeGame' : 'pauseGame')}
        />
      )}
      {game && mode !== 'live' && (
        <Button
          kind="primary"
          label="Back to live"
          hint="Go to the newest frame and play on. No history is lost (V)"
          onClick={() => backToLive(panel)}
        />
      )}
      {moves === 'game' && mode !== 'live' && (frame < last || game?.unrecorded === 'replay') && (
        <Button
          label="Continue from here"
          hint="Play on from this frame. The later frames become a branch under the timeline (C)"
          onClick={() => continueHere(panel, status)}
        />
      )}
      {isRemote && frame !== game.frame && (
        <Button label="Restore game to here" hint="Pause the game at this frame, for every viewer" onClick={restore} />
      )}
    </div>
  );
}

function after<T>(all: readonly T[], current: T): T {
  return all[(all.indexOf(current) + 1) % all.length];
}

function Tools({ panel, status }: ViewProps): JSX.Element {
  const { settings, options } = panel;
  const { bytes, game } = status;
  const dock = after(DOCKS, settings.dock);
  function toggleHelp(): void {
    panel.showsHelp = !panel.showsHelp;
    panel.focus(panel.showsHelp ? '.help' : '[role=slider]');
  }
  function close(): void {
    panel.releaseKeys();
    panel.set({ visible: false });
  }
  return (
    <div class="group tools">
      {game && (
        <button
          type="button"
          class="memory cost wide-only"
          title={describeCost(game.cost)}
          onClick={() => panel.set({ tab: 'memory' })}
        >
          {formatCost(game.cost)}
        </button>
      )}
      {game && (
        <button
          type="button"
          class="memory wide-only"
          title="Memory for history"
          onClick={() => panel.set({ tab: 'memory' })}
        >
          <span class="meter">
            <span style={{ width: percent(Math.min(1, bytes / game.maxBytes)) }} />
          </span>
          {formatBytes(bytes)} / {formatBytes(game.maxBytes)}
        </button>
      )}
      <Button icon="save" label="Save the recording" disabled={status.last < 0} onClick={() => void save(panel)} />
      <FileButton icon="open" label="Open a recording" onFile={(file) => void openFile(panel, file)} />
      <Button icon="help" label="Keyboard shortcuts" class="wide-only" pressed={panel.showsHelp} onClick={toggleHelp} />
      <Button
        icon="theme"
        class="theme-tool"
        label={`Theme: ${settings.theme}`}
        onClick={() => panel.set({ theme: after(THEMES, settings.theme) })}
      />
      {!options.container && <Button icon={dock} label={`Dock ${dock}`} onClick={() => panel.set({ dock })} />}
      {!options.standalone && (
        <Button icon="close" label="Close the panel" hint="Close the panel (Shift+F9)" onClick={close} />
      )}
    </div>
  );
}
