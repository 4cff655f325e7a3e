import assert from 'node:assert/strict';
import { differenceBetween, snapshot } from '../support/snapshot.js';
import { STORIES } from './stories.js';
import { start } from './ways-in.js';

export const SETTINGS = {
  'in a small state': { size: 'small', rest: 0 },
  'in a large state': { size: 'large', rest: 0 },
  // A layout gets its generated scan after 256 visits.
  'after long rests': { size: 'small', rest: 260 },
};

/** Plays a story, seeks between its frames in both directions, replays it, and plays it again from its start. */
export function checkStory(name: string, way: string, setting: string): void {
  const { size, rest } = SETTINGS[setting];
  const { create, writes } = STORIES[name];
  const state = create();
  const { rewind, game, frame, idle } = start(way, state, { size });
  const play = () => [
    { at: 0, expected: snapshot(state) },
    ...writes.map((write) => {
      idle(rest);
      frame(() => write(game));
      return { at: rewind.frame, expected: snapshot(state) };
    }),
  ];
  const check = ({ at, expected }) => {
    rewind.seek(at);
    const difference = differenceBetween(expected, snapshot(state));
    assert.equal(difference, undefined, `In frame ${at} of "${name}" under ${way}, ${difference}`);
  };

  const frames = play();
  [...frames].reverse().forEach(check);
  frames.forEach(check);
  frames.flatMap((each) => [frames[0], each, frames.at(-1), each]).forEach(check);

  const { ok, divergence, error } = rewind.replay();
  assert.deepEqual({ ok, divergence, error }, { ok: true, divergence: undefined, error: undefined });
  assert.equal(differenceBetween(frames.at(-1).expected, snapshot(state)), undefined);

  check(frames[0]);
  rewind.resume();
  play().reverse().forEach(check);
}
