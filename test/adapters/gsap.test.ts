import type { gsap as Gsap } from 'gsap';
import { createRewind } from 'tickback';
import { trackGsap } from 'tickback/adapters/gsap';
import { gsapGame } from './games/gsap.js';
import { ownCopyOf } from './own-copy.js';
import { itRewindsExactly, itRewindsOneRun } from './rewinds-exactly.js';
import { useWarnings } from './warnings.js';

const takeWarnings = useWarnings();
const copies: (typeof Gsap)[] = [];
afterEach(() => copies.splice(0).forEach(({ ticker }) => ticker.sleep()));

/** GSAP has one root timeline, so each game gets a copy of its own. */
function freshGsap(name = 'gsap') {
  copies.push(ownCopyOf<{ gsap: typeof Gsap }>(`${name}/dist/gsap.js`).gsap);
  return copies.at(-1);
}

/** A game whose tweens the adapter moves. `tick` takes the milliseconds that pass on the rewind's clock. */
function clockedGame(gsap = freshGsap(), options?) {
  const rewind = createRewind();
  const state = rewind.track('game', { now: 0, ball: { x: 0 } });
  rewind.beforeUpdate(() => (state.now += elapsed()));
  let gap = 0;
  const elapsed = rewind.input('gap', () => gap);
  rewind.now = () => state.now;
  const untrack = trackGsap(rewind, 'tweens', gsap, options);
  const loop = rewind.loop(() => {});
  const tick = (...gaps: number[]) => gaps.forEach((each) => ((gap = each), loop()));
  tick(0);
  const slide = (vars = {}) => gsap.to(state.ball, { x: 100, duration: 1, ease: 'none', ...vars });
  return { gsap, rewind, ball: state.ball, tick, slide, untrack };
}

describe.each(['gsap-3.10', 'gsap-3.12', 'gsap'])('%s', (name) => {
  (name === 'gsap' ? itRewindsExactly : itRewindsOneRun)((rewind) => gsapGame(freshGsap(name), rewind));

  it("moves tweens by the rewind's clock alone, and brings back one that finished and one that was killed", () => {
    const { gsap, rewind, ball, tick, slide } = clockedGame(freshGsap(name));
    const onComplete = jest.fn();
    const tween = slide({ onComplete: () => onComplete() });
    tick(250, 250);
    gsap.ticker.tick();
    expect(ball.x).toBe(50);
    tick(250, 250, 250);
    expect([ball.x, onComplete.mock.calls.length]).toEqual([100, 1]);

    rewind.seek(2);
    tick(250);
    expect([ball.x, tween.progress(), rewind.history.get('tweens.playing.0._time', 2)]).toEqual([25, 0.25, 0.25]);
    rewind.resume();
    tick(100);
    tween.kill();
    tick(100);
    expect([ball.x, rewind.replay()]).toEqual([35, { ok: true, frames: 4 }]);
    rewind.seek(3);
    rewind.resume();
    tick(400, 400);
    expect([ball.x, onComplete.mock.calls.length]).toEqual([100, 2]);
  });
});

it('replays exactly on the real clock, whatever the speed of the machine', () => {
  const [gsap, rewind] = [freshGsap(), createRewind()];
  const balls = rewind.track('balls', [] as { x: number }[]);
  trackGsap(rewind, 'tweens', gsap);
  const tick = rewind.loop(
    () => void gsap.from(balls[balls.push({ x: 0 }) - 1], { x: 1e6, duration: 600, ease: 'back.out(2)' }),
  );
  const xs = Array.from({ length: 10 }, () => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    tick();
    return balls[0].x;
  });
  expect(new Set(xs).size).toBe(10);
  expect(rewind.replay()).toEqual({ ok: true, frames: 10 });
  expect(rewind.why('balls.0.x').stack).toContain('gsap');
});

it('counts a long gap as GSAP does', () => {
  const { ball, tick, slide } = clockedGame();
  slide();
  tick(100, 60_000);
  expect(ball.x).toBe(13.3);
});

it('lets a game play again a tween that only a variable holds', () => {
  const { rewind, ball, tick, slide } = clockedGame();
  const tween = slide({ duration: 0.5 });
  tick(250, 250, 250);
  slide({ x: '+=0', delay: 9 });
  tick(250);
  [2, 5].forEach((frame) => rewind.seek(frame));
  rewind.resume();
  tween.restart();
  tick(100);
  expect(ball.x).toBe(20);
});

it('warns that the promise of a tween is not rewound', () => {
  const { rewind, tick, slide } = clockedGame();
  void slide().then();
  tick(100, 100);
  [2, 3].forEach((frame) => rewind.seek(frame));
  expect(takeWarnings()).toEqual([expect.stringContaining('Use onComplete')]);
});

it("still warns of the game's own hidden state", () => {
  const { rewind, tick, slide } = clockedGame();
  let updates = 0;
  slide({ onUpdate: () => updates++ });
  tick(100, 100);
  rewind.seek(2);
  expect([updates, takeWarnings()]).toEqual([2, [expect.stringMatching(/\(1\): updates/)]]);
});

it('moves tweens in a game that calls record', () => {
  const [gsap, rewind] = [freshGsap(), createRewind()];
  const ball = rewind.track('ball', { x: 0 });
  rewind.now = () => (rewind.frame + 1) * 100;
  trackGsap(rewind, 'tweens', gsap);
  gsap.to(ball, { x: 100, duration: 1, ease: 'none' });
  [0, 1, 2].forEach(() => rewind.record());
  expect(rewind.history.series('ball.x')).toEqual([0, 10, 20]);
});

it('gives the timeline back to the ticker where it stands, and leaves it there with recording off', () => {
  jest.useFakeTimers();
  try {
    const { gsap, ball, tick, slide, untrack } = clockedGame();
    slide();
    tick(200);
    jest.advanceTimersByTime(400);
    expect([ball.x, jest.getTimerCount()]).toEqual([20, 0]);
    untrack();
    trackGsap(createRewind({ enabled: false }), 'tweens', gsap);
    jest.advanceTimersByTime(100);
    expect(Math.round(ball.x / 10)).toBe(3);
  } finally {
    jest.useRealTimers();
  }
});

it("takes a root's options, refuses what is not GSAP, and warns of an untested version", () => {
  const { rewind, tick, slide } = clockedGame(freshGsap(), { ignore: ['data'] });
  slide({ data: 'secret' });
  tick(100);
  expect(Object.keys(rewind.history.get('tweens.playing.0'))).not.toContain('data');
  const track = (library) => () => trackGsap(createRewind(), 'tweens', library);
  expect(track(freshGsap().timeline())).toThrow("import { gsap } from 'gsap'");
  expect(track({ ...freshGsap(), plugins: undefined })).toThrow('GSAP 3.10 to 3.15');
  track(Object.assign(freshGsap(), { version: '4.0.0' }))();
  expect(takeWarnings()).toEqual([expect.stringContaining('GSAP 4.0.0')]);
});
