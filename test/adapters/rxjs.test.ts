import { BehaviorSubject, Subject } from 'rxjs';
import { createRewind, type Rewind } from 'tickback';
import { recordObservable, trackSubject } from 'tickback/adapters/rxjs';
import { expectRefusal } from '../base/refusals.js';
import { itRewindsExactly, itRewindsOneRun } from './rewinds-exactly.js';

describe('trackSubject', () => {
  describe.each([
    ['rxjs', true],
    ['rxjs', false],
    ['rxjs-7.0', false],
    ['rxjs-6', true],
  ])('of %s, with immutable: %s', (name, immutable) => {
    (name === 'rxjs' ? itRewindsExactly : itRewindsOneRun)((rewind) => {
      const units$ = new (jest.requireActual(name).BehaviorSubject)([{ age: 0 }]);
      let shown;
      units$.subscribe((units) => (shown = units));
      trackSubject(rewind, 'units', units$, { immutable });
      function update() {
        const units = units$.value.map(({ age }) => ({ age: age + 1 })).filter(({ age }) => age < 100);
        units$.next(units.at(-1).age === 15 ? [...units, { age: 0 }] : units);
      }
      return { update, look: () => shown };
    });
  });

  it('emits a number only when a restore changes it, and outlives an error', () => {
    const rewind = createRewind();
    const score$ = new BehaviorSubject(0);
    const seen = [];
    score$.subscribe({ next: (score) => seen.push(score), error: () => seen.push('error') });
    trackSubject(rewind, 'score', score$);
    const tick = rewind.loop((points) => points && score$.next(points));
    [5, 0, 0].forEach((points) => tick(points));
    [2, 0, 3].forEach((frame) => rewind.seek(frame));
    rewind.resume();
    score$.error(new Error('lost'));
    tick(0);
    expect(seen).toEqual([0, 5, 0, 5, 'error']);
    expect(rewind.history.series('score')).toEqual([0, 5, 5, 5, 5]);
  });

  it('refuses a Subject that has no value', () => {
    expect(() => trackSubject(createRewind(), 'score', new Subject() as never)).toThrow('Pass a BehaviorSubject');
  });
});

describe('recordObservable', () => {
  function createGame(rewind: Rewind = createRewind(), source = new Subject<{ gold: number }>()) {
    const state = rewind.track('game', { ticks: 0, gold: 0 });
    const heard = [];
    const listen = () =>
      recordObservable(rewind, 'loot', source).subscribe(({ gold }) => {
        state.gold += gold;
        heard.push([state.ticks, gold]);
      });
    const tick = rewind.loop(() => state.ticks++);
    const play = (...ticks: number[][]) =>
      ticks.forEach((drops) => {
        drops.forEach((gold) => source.next({ gold }));
        tick();
      });
    return { rewind, source, state, heard, listen, play };
  }
  const HEARD = [
    [1, 5],
    [1, 7],
    [3, 2],
  ];

  it.each([true, false])('delivers at the start of the next update, with enabled: %s', (enabled) => {
    const { heard, listen, play } = createGame(createRewind({ enabled }));
    listen();
    play([], [5, 7], [], [2]);
    expect(heard).toEqual(HEARD);
  });

  it.each(['rxjs-6', 'rxjs-7.0'])('takes an observable of %s', (name) => {
    const { heard, listen, play } = createGame(createRewind(), new (jest.requireActual(name).Subject)());
    listen();
    play([], [5, 7], [], [2]);
    expect(heard).toEqual(HEARD);
  });

  it('emits again on the same ticks in each replay, after the source has ended', () => {
    const { rewind, source, heard, listen, play } = createGame();
    listen();
    play([], [5, 7], [], [2]);
    source.complete();
    play([]);
    expect([rewind.replay(), rewind.replay()]).toEqual(Array(2).fill({ ok: true, frames: 5 }));
    expect(heard).toEqual([...HEARD, ...HEARD, ...HEARD]);
    expect(rewind.history.inputs(4).answers).toEqual({ loot: [[{ gold: 2 }]] });
  });

  it('holds what comes in a pause until the game goes on', () => {
    const { rewind, state, listen, play } = createGame();
    listen();
    play([1], [2]);
    rewind.seek(1);
    play([10]);
    expect(state.gold).toBe(1);
    rewind.resume();
    play([]);
    expect(state.gold).toBe(11);
  });

  it('replays frames from before it was added, also after a rewind to them', () => {
    const { rewind, state, listen, play } = createGame();
    play([], [], []);
    listen();
    play([4], []);
    expect(rewind.replay()).toEqual({ ok: true, frames: 5 });
    expect(rewind.why('game.gold')).toMatchObject({ frame: 4, stack: expect.stringContaining('rxjs.test') });
    rewind.seek(1);
    rewind.resume();
    play([3], []);
    expect(rewind.replay()).toEqual({ ok: true, frames: 3 });
    expect(state.gold).toBe(3);
  });

  it('does not hear twice what the update itself causes', () => {
    const { rewind, source, state, listen, play } = createGame();
    listen();
    rewind.loop(() => ++state.ticks === 1 && source.next({ gold: 3 }));
    play([], []);
    expect(rewind.replay().ok).toBe(true);
    rewind.resume();
    play([]);
    expect(state.gold).toBe(3);
  });
});

it('recordObservable refuses what is no stream', () => {
  expectRefusal(() => recordObservable(createRewind(), 'loot', {} as never), 'BAD_ARGUMENT', 'Pass an observable');
});
