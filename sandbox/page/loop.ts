import type { Pen } from './pen.js';

const TICK_MS = 1000 / 60;
/** After a stall or a hidden tab the game drops the lost time, and does not race to catch up. */
const MAX_TICKS_A_PICTURE = 5;

export interface CanvasGame {
  /** The width that `draw` draws to, whatever the size on screen. */
  width: number;
  tick(): void;
  draw(pen: Pen): void;
}

/** Ticks 60 times a second whatever the display's rate, and draws once for each refresh. */
export function runOnCanvas(canvas: HTMLCanvasElement, game: CanvasGame): void {
  const pen = canvas.getContext('2d', { alpha: false })!;
  const aspect = canvas.width / canvas.height;
  let previous: number | undefined;
  // Half a tick in hand keeps the jitter of a 60 Hz display from giving no tick in one refresh and two in the next.
  let owed = 1.5;

  function refresh(now: number): void {
    requestAnimationFrame(refresh);
    const elapsed = (now - (previous ?? now)) / TICK_MS;
    previous = now;
    owed += Math.abs(elapsed - 1) < 0.03 ? 1 : Math.min(elapsed, MAX_TICKS_A_PICTURE);
    for (; owed >= 1; owed--) game.tick();

    const width = Math.max(1, Math.round(canvas.clientWidth * Math.min(devicePixelRatio, 2)));
    if (canvas.width !== width) Object.assign(canvas, { width, height: Math.round(width / aspect) });
    // A drawing that throws leaves its transforms and clips behind, however deep they were saved.
    pen.reset();
    pen.scale(width / game.width, width / game.width);
    game.draw(pen);
  }
  requestAnimationFrame(refresh);
}
