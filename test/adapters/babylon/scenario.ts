// Runs in Node and in a page.
import { createRewind } from 'tickback';
import { trackBabylon } from 'tickback/adapters/babylon';
import { createGame, seeded } from './game.js';

export interface Stage {
  B: unknown;
  engine: { _deltaTime: number };
  /** The names of calls that the game must not make. */
  without?: readonly string[];
  /** The clock that Babylon reads. */
  clock: { now(): number };
  /** A hash of what has just been drawn. */
  picture?(): number;
}

/** Lets Babylon's timers fire, as they do between two frames. */
const nextTurn = () => new Promise((resolve) => setTimeout(resolve));

export async function start({ B, engine, without, clock, picture }: Stage, seed: number, enabled: boolean) {
  let now = 1000;
  clock.now = () => now;
  const game = createGame(B, engine, without);
  await nextTurn();
  const rewind = createRewind({ seed, enabled });
  rewind.track('game', game.state);
  trackBabylon(rewind, 'scene', game.scene);

  function draw() {
    now += engine._deltaTime = 14 + (game.state.frame % 5);
    const { random } = Math;
    if (!enabled) Math.random = rewind.random;
    game.scene.render();
    Math.random = random;
    return `${picture?.()} ${game.describe()}`;
  }

  async function play(frames: number) {
    const shown = [];
    for (let count = 0; count < frames; count++) {
      game.handleEvent(seed);
      shown.push(draw());
      await nextTurn();
    }
    return shown;
  }
  return { game, rewind, draw, play };
}

/** Plays, scrubs, replays and resumes. Each list in the result holds the frames that differ from a run with no rewind. */
export async function compareWithPlainRun(stage: Stage, seed: number, frames: number) {
  const { now } = stage.clock;
  try {
    const plain = await start(stage, seed, false);
    const expected = ['', ...(await plain.play(frames))];
    plain.game.scene.dispose();

    const { game, rewind, draw, play } = await start(stage, seed, true);
    const random = seeded(seed);
    const anyFrame = () => 1 + Math.floor(random() * (frames - 1));
    const differs = (shown: string, frame: number) =>
      shown === expected[frame] ? [] : [difference(shown, expected[frame], frame)];
    const playFrom = async (from: number) =>
      (await play(frames - from)).flatMap((shown, at) => differs(shown, from + at + 1));
    const seek = (frame: number) => (rewind.seek(frame), differs(draw(), frame));
    const replay = (from: number) => {
      const { ok, divergence, error, unchecked } = rewind.replay({ from });
      return ok && !unchecked
        ? differs(draw(), frames)
        : [JSON.stringify([divergence?.frame, divergence?.path, (error as Error)?.stack, unchecked])];
    };

    const recorded = await playFrom(0);
    const sought = Array.from({ length: frames / 2 }, anyFrame).flatMap(seek);
    const replayed = replay(0);
    const resumed = [];
    for (const from of [anyFrame(), anyFrame()]) {
      resumed.push(...seek(from));
      await nextTurn();
      rewind.resume();
      resumed.push(...(await playFrom(from)));
    }
    replayed.push(...replay(anyFrame()));
    rewind.dispose();
    game.scene.dispose();
    return { wrong: { recorded, sought, replayed, resumed }, unused: game.unused() };
  } finally {
    stage.clock.now = now;
  }
}

function difference(actual: string, expected: string, frame: number): string {
  const at = Math.max(0, [...actual].findIndex((letter, index) => letter !== expected[index]) - 60);
  return `Frame ${frame} has ${actual.slice(at, at + 100)} for ${expected.slice(at, at + 100)}`;
}

export const NOTHING_WRONG = { recorded: [], sought: [], replayed: [], resumed: [] };
