import { expectRefusal } from '../base/refusals.js';
import { DRIVERS, startCounter } from './counter.js';

describe.each(DRIVERS.flatMap((driver) => ['track', 'proxy'].map((way) => [driver, way])))('%s, %s', (driver, way) => {
  /** The boss is in frames 3 and 4, with 10 and 9 points. */
  function withBoss() {
    const counter = startCounter(driver);
    counter.run(2);
    const boss = counter.rewind[way]('boss', { hp: 10 });
    counter.run(1);
    boss.hp--;
    counter.run(1);
    return { ...counter, boss };
  }

  test('a seek leaves a root alone in frames before it was added', () => {
    const { rewind, history, boss } = withBoss();
    rewind.seek(1);
    expect([boss.hp, history.series('boss.hp')]).toEqual([9, [undefined, undefined, undefined, 10, 9]]);
  });

  test('a root is still recorded after a resume from before it was added', () => {
    const { rewind, history, run } = withBoss();
    rewind.seek(1);
    rewind.resume();
    run(1);
    expect(history.series('boss.hp')).toEqual([undefined, undefined, 9]);
  });

  test('an untracked root is restored in the frames that held it, and only in those', () => {
    const { rewind, boss, run } = withBoss();
    rewind.untrack('boss');
    run(1);
    boss.hp = 0;
    expect([5, 3, 4].map((frame) => (rewind.seek(frame), boss.hp))).toEqual([0, 10, 9]);
  });

  test('a name is free after untrack, and each frame restores the root that had it', () => {
    const { rewind, history, boss, run } = withBoss();
    rewind.untrack('boss');
    const next = rewind[way]('boss', { hp: 99 });
    run(1);
    rewind.seek(3);
    expect([boss.hp, next.hp, history.series('boss.hp', { from: 3 })]).toEqual([10, 99, [10, 9, 99]]);
  });

  test('a root added in a pause survives a seek', () => {
    const { rewind, history, run } = withBoss();
    rewind.pause();
    rewind[way]('pet', { hp: 1 });
    rewind.seek(2);
    rewind.seek(4);
    rewind.resume();
    run(1);
    expect(history.get('pet.hp')).toBe(1);
  });

  test('a root untracked in a pause stays untracked after a seek to the last frame', () => {
    const { rewind, history, run } = withBoss();
    rewind.pause();
    rewind.untrack('boss');
    rewind.seek(4);
    rewind.resume();
    run(1);
    expect(history.series('boss.hp', { from: 4 })).toEqual([9, undefined]);
  });

  test('a name used twice is refused, and the first root keeps it', () => {
    const { rewind, history, run } = withBoss();
    expectRefusal(() => rewind[way]('boss', { hp: 0 }), 'NAME_TAKEN', '"boss"');
    expectRefusal(() => rewind.bind('boss', Number, Number), 'NAME_TAKEN', '"boss"');
    run(1);
    expect(history.get('boss.hp')).toBe(9);
  });

  test('an object that two roots reach outlasts the first of them', () => {
    const { rewind, history, boss, run } = withBoss();
    rewind[way]('party', { target: boss });
    run(1);
    rewind.untrack('boss');
    run(1);
    boss.hp = 1;
    run(1);
    expect(history.series('party.target.hp', { from: 5 })).toEqual([9, 9, 1]);
  });
});

describe.each(['track', 'proxy'])('a root that an update adds with %s and removes', (way) => {
  function withLevel() {
    const counter = startCounter();
    const { rewind, game, run } = counter;
    const holder = rewind.track('holder', { level: null });
    rewind.loop(() => {
      if (++game.n === 2) holder.level = rewind[way]('level', { age: 0 });
      if (game.n === 4) rewind.untrack('level');
      if (holder.level) holder.level.age++;
    });
    run(5);
    return counter;
  }

  test('replays', () => {
    expect(withLevel().rewind.replay()).toEqual({ ok: true, frames: 5 });
  });

  test.each([1, 3])('is made and removed again after a resume from frame %i', (frame) => {
    const { rewind, history, run } = withLevel();
    rewind.seek(frame);
    rewind.resume();
    run(5 - frame);
    expect(history.series('level.age')).toEqual([undefined, undefined, 1, 2, undefined, undefined]);
  });
});
