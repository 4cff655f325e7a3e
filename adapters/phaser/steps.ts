import type { Rewind } from 'tickback';
import { advanceCameras, listWhatIsDrawn, withStillCameras } from './cameras.js';
import { createCrashGuard } from './crashes.js';
import type { InputRecord } from './input-record.js';
import { InputQueue } from './input-queue.js';
import { replacing } from './replacing.js';
import { settleTileSprites } from './tile-sprites.js';
import type { Game, PhaserNamespace } from './types.js';

/** The game's time in milliseconds and its count of steps. They stop in a pause, and are rewound. */
export interface GameClock {
  time: number;
  frame: number;
  /** What Date.now() answers at time 0. Tweens hold dates, so a file must bring its own. */
  dateOrigin?: number;
}

/** Makes each step of the game's scenes a frame. Phaser's own loop goes on, so a paused game is still drawn. */
export function takeOverSteps(rewind: Rewind, game: Game, Phaser: PhaserNamespace, clock: GameClock): void {
  const { scene: scenes, input } = game;
  const { update, render, processQueue } = scenes;
  const queue = new InputQueue(game, rewind);
  /** Real time less the game's: it grows with each pause and rewind. */
  let lag = 0;
  let wasMoved = false;
  const guard = createCrashGuard(rewind, game);
  const matterClock = Phaser.Physics?.Matter?.Matter.Common ?? {};

  /**
   * Tweens read Date.now, and particles, camera shake and Phaser.Math.Between draw from Math.random. Matter times its own
   * updates, and would leave some out on a slow machine.
   */
  function inGameTime(time: number, delta: number, action: () => void): void {
    const date = Math.floor(clock.dateOrigin! + time);
    replacing(game.loop, { time, now: time, delta, frame: clock.frame }, () =>
      replacing(matterClock, { now: () => time }, () =>
        replacing(Date, { now: () => date }, () => replacing(Math, { random: rewind.random }, action)),
      ),
    );
  }

  function silently(action: () => void): void {
    const play = (): boolean => false;
    replacing(game.sound, { play }, () => replacing(Phaser.Sound.BaseSound.prototype, { play }, action));
  }

  function step(time: number, delta: number, records: readonly InputRecord[]): void {
    inGameTime(time, delta, () => {
      clock.time = time;
      clock.frame++;
      scenes.processQueue();
      if (records.length > 0 || scenes.scenes.some(({ sys }) => sys.input && sys.input.pollRate !== -1))
        listWhatIsDrawn(game, Phaser);
      for (const record of records) queue.deliver(record);
      // A change of scene that input asked for waits for the next step, like any other.
      replacing(scenes, { processQueue: () => undefined }, () => update.call(scenes, time, delta));
      input.preRender();
      advanceCameras(game, Phaser);
      settleTileSprites(game, Phaser);
      scenes.isProcessing = false;
    });
  }

  const tick = rewind.loop((time: number, delta: number, records: readonly InputRecord[]) =>
    rewind.replaying ? silently(() => step(time, delta, records)) : step(time, delta, records),
  );

  function onStep(realTime: number, delta: number): void {
    clock.dateOrigin ??= Date.now() - realTime;
    if (rewind.paused) {
      wasMoved = true;
      return tick(clock.time, delta, []);
    }
    if (wasMoved) lag = realTime - clock.time - delta;
    const time = realTime - lag;
    const records = queue.take(time, lag, wasMoved);
    wasMoved = false;
    // Scenes start and stop between frames, so that a replay does not run create() again and make its assets twice.
    inGameTime(time, delta, () => processQueue.call(scenes));
    // A download cannot be rewound, so no frame is taken in the middle of one.
    const isLoading = scenes.scenes.some(({ sys }) => sys.settings.status === Phaser.Scenes.LOADING);
    (isLoading ? step : tick)(time, delta, records);
  }

  scenes.update = (realTime, delta): void => guard(() => onStep(realTime, delta));
  scenes.render = (renderer): void => guard(() => withStillCameras(game, Phaser, () => render.call(scenes, renderer)));
  game.events.off('prerender', input.preRender, input);
  rewind.frame$.subscribe(({ cause }) => (wasMoved ||= cause === 'restore'));
}
