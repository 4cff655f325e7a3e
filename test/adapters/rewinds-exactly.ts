import { createRewind } from 'tickback';
import { type Setup, start } from './scenario.js';

const TICKS = 120;

/** What every adapter must hold. The measure is always the same game, run with recording off. */
export function itRewindsExactly(setup: Setup): void {
  let expected: unknown[];
  beforeAll(() => {
    const { game, run } = start(setup, createRewind({ enabled: false }));
    expected = [game.look(), ...run(TICKS)];
    expect(new Set(expected.map((look) => JSON.stringify(look))).size).toBeGreaterThan(TICKS / 2);
  });

  it('shows every frame as it was, in any order', () => {
    const { rewind, game, run } = start(setup);
    expect(run(TICKS)).toEqual(expected.slice(1));
    for (let visit = 0; visit <= TICKS; visit++) {
      const frame = (visit * 47) % (TICKS + 1);
      rewind.seek(frame);
      expect(game.look()).toEqual(expected[frame]);
    }
  });

  it('continues bit for bit after each of many rewinds', () => {
    const { rewind, run } = start(setup);
    run(TICKS);
    for (const frame of [100, 45, 75, 0, 61, 29, 119, 15]) {
      rewind.seek(frame);
      rewind.resume();
      expect(run(TICKS - frame)).toEqual(expected.slice(frame + 1));
    }
  });

  it('shows and continues from frames that were stored without state', () => {
    const { rewind, game, run } = start(setup, createRewind({ stateEvery: 25 }));
    expect(run(TICKS)).toEqual(expected.slice(1));
    for (const frame of [113, 12, 61, 37, 50, 88]) {
      rewind.seek(frame);
      expect(game.look()).toEqual(expected[frame]);
    }
    rewind.resume();
    expect(run(TICKS - 88)).toEqual(expected.slice(89));
  });

  it.each([true, false])('replays, and goes on from there, with outsideWrites: %s', (outsideWrites) => {
    const { rewind, run } = start(setup, createRewind({ outsideWrites }));
    run(100);
    const result = rewind.replay();
    expect([result, result.exact]).toEqual([{ ok: true, frames: 100 }, true]);
    expect(rewind.replay({ from: 50, to: 90 })).toEqual({ ok: true, frames: 40 });
    rewind.resume();
    expect(run(TICKS - 90)).toEqual(expected.slice(91));
    expect(rewind.replay({ from: 70 })).toEqual({ ok: true, frames: TICKS - 70 });
  });
}

/** The same in one short run, for the other versions of an engine. */
export function itRewindsOneRun(setup: Setup, { recordsMeasure = false } = {}): void {
  it('seeks, replays and continues exactly', () => {
    const LAST = 66;
    const measure = start(setup, createRewind({ enabled: recordsMeasure }));
    const expected = [measure.game.look(), ...measure.run(LAST)];
    const { rewind, game, run } = start(setup);
    expect(run(LAST)).toEqual(expected.slice(1));
    for (const frame of [30, 0, 59, 14, LAST, 10, 45]) {
      rewind.seek(frame);
      expect(game.look()).toEqual(expected[frame]);
    }
    const result = rewind.replay();
    expect([result, result.exact]).toEqual([{ ok: true, frames: LAST }, true]);
    for (const frame of [44, 29]) {
      rewind.seek(frame);
      rewind.resume();
      expect(run(LAST - frame)).toEqual(expected.slice(frame + 1));
    }
  });
}
