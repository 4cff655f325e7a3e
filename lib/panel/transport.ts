// What the playback buttons and their keys do.
import type { Status } from '../inspector/types.js';
import type { Panel } from './model.js';
import { SPEEDS } from './settings.js';

export function pause(panel: Panel): void {
  void panel.attempt((inspector) => inspector.pause({}));
}

export function step(panel: Panel, frames: number): void {
  void panel.attempt((inspector) => inspector.step({ frames }));
}

export function play(panel: Panel, direction: number): void {
  void panel.attempt((inspector) => inspector.play({ speed: direction * panel.settings.speed }));
}

/** At the newest frame of a game there is nothing left to play, so it goes live. */
export function togglePlay(panel: Panel, { mode, frame, last, game, loop }: Status): void {
  if (mode !== 'paused') pause(panel);
  else if (game && !loop && frame === last) backToLive(panel);
  else play(panel, 1);
}

/** Plays in that direction, or speeds up if it already does. */
export function shuttle(panel: Panel, status: Status, direction: number): void {
  const faster = SPEEDS.find((speed) => speed > panel.settings.speed) ?? panel.settings.speed;
  if (Math.sign(status.speed) === direction) panel.set({ speed: faster });
  play(panel, direction);
}

export function backToLive(panel: Panel): void {
  leave(panel);
  void panel.attempt((inspector) => inspector.live({}));
}

/** Pauses the game behind an open file, or lets it go on. */
export function toggleTarget(panel: Panel, { mode }: Status): void {
  if (mode !== 'live') panel.releaseKeys();
  void panel.attempt(() => (mode === 'live' ? panel.target.pause({}) : panel.target.live({})));
}

export function continueHere(panel: Panel, status: Status): void {
  leave(panel);
  void panel.attempt(async (inspector) => {
    if (status.frame !== status.game?.frame) await inspector.restoreGame({ frame: status.frame });
    await inspector.resumeGame({});
    await inspector.loop({});
    await inspector.live({});
  });
}

/** Moves one end of the loop to the frame shown. */
export function setLoopEnd(panel: Panel, { frame, first, last, loop }: Status, end: 'from' | 'to'): void {
  const span =
    end === 'from'
      ? { from: frame, to: loop && loop.to > frame ? loop.to : last }
      : { from: loop && loop.from < frame ? loop.from : first, to: frame };
  void panel.attempt((inspector) => inspector.loop({ span }));
}

/** With no range marked, it takes a second on each side of the frame shown. */
export function toggleLoop(panel: Panel, { frame, tickRate, loop }: Status): void {
  const span = loop ? undefined : { from: frame - tickRate, to: frame + tickRate };
  void panel.attempt(async (inspector) => {
    await inspector.loop({ span });
    if (span) play(panel, 1);
  });
}

function leave(panel: Panel): void {
  panel.say(undefined);
  if (panel.status?.moves === 'game') panel.releaseKeys();
}
