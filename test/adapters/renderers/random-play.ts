// Runs in the page.
import { createRewind, type Rewind } from 'tickback';
import { type Drawn, pictureOf, warnings } from './scenario.js';

/** Seeded numbers that do not depend on the rewind. */
export class Dice {
  constructor(private state: number) {}

  /** From `low` up to `high`. */
  between(low: number, high: number): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return low + (((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32) * (high - low);
  }

  below = (count: number) => Math.floor(this.between(0, count));
  chance = (share = 0.5) => this.between(0, 1) < share;
  color = () => this.below(0x1000000);
  pick = <T>(items: readonly T[]): T => items[this.below(items.length)];
}

export type Calls = Record<string, (dice: Dice) => unknown>;

export interface RandomGame extends Drawn {
  /** Uses of the engine's API, by name. */
  calls: Calls;
  /** The game's state as its own code would read it, through the engine's getters and queries. */
  describe(): unknown;
  dispose(): void;
}

/** The game's update must call `act`, which makes that frame's random calls. */
export type CreateRandomGame = (rewind: Rewind, act: () => void) => Promise<RandomGame> | RandomGame;

export interface RandomOptions {
  frames?: number;
  callsPerFrame?: number;
  /** The names of calls to skip. The others are made as before, which narrows down a failure. */
  without?: string[];
}

async function startRandom(create: CreateRandomGame, enabled: boolean, options: RandomOptions) {
  const { callsPerFrame = 5, without = [] } = options;
  const rewind = createRewind({ seed: 1, enabled });
  let nextSeed = 0;
  const readSeed = rewind.input('seed', () => nextSeed);
  const game: RandomGame = await create(rewind, () => {
    const dice = new Dice(readSeed());
    for (let count = 0; count < callsPerFrame; count++) {
      const [name, own] = [dice.pick(Object.keys(game.calls)), new Dice(dice.below(2 ** 32))];
      if (!without.includes(name)) game.calls[name](own);
    }
  });
  const look = () => ({ picture: pictureOf(game), state: JSON.stringify(game.describe()) });
  const play = (seed: number) => ((nextSeed = seed), game.tick(), look());
  return { rewind, game, look, play };
}

/**
 * Plays random calls twice: once with recording off, and once with detours into other futures, seeks and resumes.
 * Each frame of the second run must match the first by state and by pixels. `wrong` tells the first that did not.
 */
export async function compareRandomPlay(create: CreateRandomGame, seed: number, options: RandomOptions = {}) {
  const { frames = 40 } = options;
  const dice = new Dice(seed);
  const seeds = Array.from({ length: frames + 1 }, () => dice.below(2 ** 32));
  const straight = await startRandom(create, false, options);
  const expected = seeds.map((each, frame) => (frame === 0 ? undefined : straight.play(each)));
  straight.game.dispose();

  const { rewind, game, look, play } = await startRandom(create, true, options);
  let wrong: string | undefined;
  function check(when: string, { picture, state }: ReturnType<typeof look>) {
    const right = expected[rewind.frame]!;
    if (state !== right.state) wrong ??= `${when} frame ${rewind.frame}: ${firstDifference(state, right.state)}`;
    if (picture !== right.picture) wrong ??= `${when} frame ${rewind.frame}: other pixels`;
  }
  const visit = (frame: number) => (rewind.seek(frame), check('a seek to', look()));

  for (let goal = 8; goal <= frames && !wrong; goal += 8) {
    while (rewind.frame < goal) check('play to', play(seeds[Math.max(rewind.frame, 0) + 1]));
    for (let count = 0; count < 4; count++) play(dice.below(2 ** 32));
    for (let count = 0; count < 3; count++) visit(1 + dice.below(goal));
    visit(goal - dice.below(6));
    rewind.resume();
  }
  while (rewind.frame < frames && !wrong) check('play to', play(seeds[rewind.frame + 1]));
  if (!wrong) {
    const { exact, divergence, unchecked, error } = rewind.replay();
    if (!exact)
      wrong = `a replay: ${divergence ? `frame ${divergence.frame}, ${divergence.path}` : JSON.stringify(unchecked)} ${(error as Error)?.stack}`;
    check('a replay to', look());
    for (const frame of [1, frames >> 1, frames]) if (!wrong) visit(frame);
  }
  game.dispose();
  const distinct = new Set(expected.map((each) => each?.picture)).size - 1;
  return { wrong, isVaried: distinct > frames / 2, warnings };
}

function firstDifference(actual: string, expected: string): string {
  let at = 0;
  while (actual[at] === expected[at]) at++;
  const around = (text: string) => text.slice(Math.max(0, at - 120), at + 40);
  return `${around(actual)} in place of ${around(expected)}`;
}
