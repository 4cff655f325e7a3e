// A page whose game runs only when the test says so, and so runs the same on a machine of any speed.
import type { Page } from 'playwright-core';

/**
 * Runs before the page's own scripts. It takes over animation frames, the clocks and `Math.random`, and leaves the
 * timers, which the panel runs on. Each frame still runs inside a real one, so canvases are presented as they always are.
 */
export const HOLD_TIME = `{
  const requestReal = requestAnimationFrame.bind(window);
  const waiting = new Map();
  let [now, lastId, seed] = [1000, 0, 1];

  Performance.prototype.now = () => now;
  Date.now = () => Date.UTC(2020, 0) + Math.floor(now);
  Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  window.requestAnimationFrame = (callback) => (waiting.set(++lastId, callback), lastId);
  window.cancelAnimationFrame = (id) => void waiting.delete(id);

  const nextTask = scheduler.postTask.bind(scheduler);

  window[Symbol.for('advance')] = async (frames, isQuick) => {
    while (frames-- > 0) {
      await new Promise(isQuick ? nextTask : requestReal);
      now += 1000 / 60;
      for (const [id, callback] of [...waiting]) {
        try {
          if (waiting.delete(id)) callback(now);
        } catch (error) {
          reportError(error);
        }
      }
    }
  };

  window[Symbol.for('advance in turns')] = async (frames) => {
    while (frames-- > 0) {
      now += 1000 / 60;
      const turns = [...waiting].map(([id, callback]) => () => waiting.delete(id) && callback(now));
      for (const turn of turns) requestReal(turn);
      await new Promise(requestReal);
    }
  };
}`;

/** Gives a page that was opened with `holdTime` exactly this many frames of a 60 Hz display. Quick ones wait for no real frame. */
export async function advance(page: Page, frames: number, { isQuick = false } = {}): Promise<void> {
  await page.evaluate(`window[Symbol.for('advance')](${frames}, ${isQuick})`);
}

/** The same, with the microtasks of each callback before the next callback, as in a browser. */
export async function advanceInTurns(page: Page, frames: number): Promise<void> {
  await page.evaluate(`window[Symbol.for('advance in turns')](${frames})`);
}

/** Advances a frame at a time, for a game that gets there in its own time. */
export async function advanceUntil(page: Page, condition: string, maxFrames = 600): Promise<void> {
  for (let frames = 0; !(await page.evaluate(condition)); frames++) {
    if (frames === maxFrames) throw new Error(`It did not come true in ${maxFrames} frames: ${condition}`);
    await advance(page, 1);
  }
}
