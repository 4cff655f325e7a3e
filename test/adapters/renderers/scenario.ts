// Runs in the page.
import { createRewind, type Rewind, type RewindOptions } from 'tickback';

export const SIZE = { width: 160, height: 120 };

/** What tickback has warned of in this page. */
export const warnings: string[] = [];
if (typeof window === 'object') console.warn = (text) => void (/^tickback/.test(text) && warnings.push(text));

export interface Drawn {
  /** One update and one picture, as the game's loop would make them. */
  tick(): void;
  /** Draws as a paused game does, and returns the canvas. */
  draw(): HTMLCanvasElement;
}
export type CreateGame = (rewind: Rewind) => Promise<Drawn> | Drawn;

/** A hash of every pixel. */
export function pictureOf(game: Drawn): number {
  const pen = new OffscreenCanvas(SIZE.width, SIZE.height).getContext('2d', { willReadFrequently: true })!;
  pen.drawImage(game.draw(), 0, 0);
  const pixels = new Uint32Array(pen.getImageData(0, 0, SIZE.width, SIZE.height).data.buffer);
  return pixels.reduce((hash, pixel) => Math.imul(hash ^ pixel ^ (pixel >>> 16), 0x01000193), 1);
}

export const FRAMES = 60;

export async function start(create: CreateGame, options?: RewindOptions) {
  const rewind = createRewind({ seed: 1, ...options });
  const game = await create(rewind);
  const play = (ticks: number) => Array.from({ length: ticks }, () => (game.tick(), pictureOf(game)));
  return { rewind, game, play };
}

/** Plays, scrubs, replays and resumes. Each list in the result holds the frames whose picture was wrong. */
export async function compareByPixels(create: CreateGame, options?: RewindOptions) {
  const { rewind, game, play } = await start(create, options);
  const pictures = [NaN, ...play(FRAMES)];
  const wrongAt = (frames: number[]) =>
    frames.filter((frame) => (rewind.seek(frame), pictureOf(game) !== pictures[frame]));
  const all = Array.from({ length: FRAMES }, (_, index) => index + 1);
  const backwards = wrongAt([...all].reverse());
  const jumping = wrongAt(all.map((frame) => ((frame * 37) % FRAMES) + 1));

  const replay = () => {
    const { exact, frames, divergence, error } = rewind.replay();
    return exact ? frames : `${divergence?.frame} ${divergence?.path} ${(error as Error)?.stack}`;
  };
  const replayed = replay();
  const afterReplay = pictureOf(game) === pictures[FRAMES] ? wrongAt([45, 5, 25]) : [FRAMES];
  const resumed = [35, 3, 22].flatMap((from) => {
    rewind.seek(from);
    pictureOf(game);
    rewind.resume();
    return play(FRAMES - from).flatMap((picture, at) => (picture === pictures[from + at + 1] ? [] : [from + at + 1]));
  });
  const distinct = new Set(pictures.slice(1)).size;
  return { distinct, backwards, jumping, replayed, afterReplay, resumed, replayedAgain: replay(), warnings };
}

export const ALL_RIGHT = {
  distinct: FRAMES,
  backwards: [],
  jumping: [],
  replayed: FRAMES,
  afterReplay: [],
  resumed: [],
  replayedAgain: FRAMES,
  warnings: [],
};
