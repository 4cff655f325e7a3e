// Runs in the page: a large game with the panel on it, and a watch on how long the page's tasks take.
import { createRewind, type Rewind } from 'tickback';
import { mountPanel } from 'tickback/panel';

const MOVERS = 100;

let rewind: Rewind;
let tick: (keys: { fire: boolean }) => void;
let lastUnit = '';
let longest = 0;
let longTasks = 0;
/** The browser reports each task that took over 50 ms. */
const observer = new PerformanceObserver((list) => (longTasks += list.getEntries().length));

export function record(entities: number, frames: number): number {
  rewind = createRewind({ seed: 1, outsideWrites: false });
  const game = rewind.track('game', {
    time: 0,
    units: Array.from({ length: entities }, (_, id) => ({ id, hp: (id * 7919) % 1000, pos: { x: id, y: 0 } })),
  });
  lastUnit = `game.units.${entities - 1}`;
  tick = rewind.loop((_keys: { fire: boolean }): void => {
    game.time++;
    for (let mover = 0; mover < MOVERS; mover++)
      game.units[((game.time >> 6) * MOVERS + mover) % entities].pos.x += 0.5;
    if (game.time % 50 === 0) rewind.log('wave', { time: game.time });
  });
  for (let frame = 1; frame < frames; frame++) tick({ fire: frame % 40 < 5 });
  return rewind.history.last - rewind.history.first + 1;
}

/** The game plays on beside the panel. A message that is sent again on arrival waits for as long as any task takes. */
export function start(): void {
  const play = (): void => {
    requestAnimationFrame(play);
    tick({ fire: false });
  };
  play();
  observer.observe({ type: 'longtask' });
  const { port1, port2 } = new MessageChannel();
  let sent = performance.now();
  port1.onmessage = (): void => {
    const now = performance.now();
    longest = Math.max(longest, now - sent);
    sent = now;
    port2.postMessage(0);
  };
  port2.postMessage(0);
}

export function pathOfLastUnit(): string {
  return lastUnit;
}

export function mount(): void {
  setTimeout(() => mountPanel(rewind));
}

/** Since the last call. */
export function takeDelays(): { longestWait: number; longTasks: number } {
  const delays = { longestWait: longest, longTasks: longTasks + observer.takeRecords().length };
  longest = longTasks = 0;
  return delays;
}

/** To show that the watch works. */
export function stall(ms: number): Promise<void> {
  return new Promise((resolve) =>
    setTimeout(() => {
      for (const end = performance.now() + ms; performance.now() < end;);
      setTimeout(resolve, ms);
    }),
  );
}
