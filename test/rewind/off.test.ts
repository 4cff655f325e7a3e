import * as rx from 'rxjs';
import * as full from 'tickback';
import * as off from 'tickback/off';
import { createBot } from '../../sandbox/platformer/game/bot.js';
import { createPlatformer } from '../../sandbox/platformer/game/index.js';
import { expectRefusal } from '../base/refusals.js';

const typesOf = (object, names = Object.keys(object)) =>
  Object.fromEntries(names.map((name) => [name, typeof object[name]]));

test('tickback/off has the same exports', () => {
  expect(typesOf(off)).toEqual(typesOf(full));
});

describe.each([
  ['enabled: false', (options = {}) => full.createRewind({ ...options, enabled: false })],
  ['tickback/off', off.createRewind],
])('%s', (_, createRewind) => {
  test('has every member of a rewind and of its history', () => {
    const [idle, live] = [createRewind(), full.createRewind()];
    const forTools = ['constructor', 'source', 'view', 'release'];
    const names = Object.getOwnPropertyNames(Object.getPrototypeOf(live.history));
    expect(typesOf(idle)).toEqual(typesOf(live));
    expect(typesOf(idle.history)).toEqual(
      typesOf(
        live.history,
        names.filter((name) => !forTools.includes(name)),
      ),
    );
  });

  test('plays the platformer exactly as a recording rewind with the same seed does', () => {
    const [idle, live] = [createRewind({ seed: 5 }), full.createRewind({ seed: 5 })].map((rewind) => {
      const { game, tick } = createPlatformer(rewind);
      const bot = createBot(1);
      for (let count = 0; count < 1000; count++) tick(bot());
      return JSON.stringify([game, game.player.hp, game.score.gems]);
    });
    expect(idle).toBe(live);
  });

  test('hands roots back untouched, and records nothing', () => {
    const rewind = createRewind();
    const state = {};
    const get = jest.fn();
    expect([rewind.track('a', state) === state, rewind.proxy('b', state) === state]).toEqual([true, true]);
    rewind.bind('c', get, get);
    rewind.plot('speed', 1);
    rewind.log('hit');
    rewind.record();
    expect([rewind.frame, rewind.history.bytes, rewind.history.logs(), get.mock.calls]).toEqual([-1, 0, [], []]);
  });

  test('calls the update through, with its hooks and inputs, and never pauses', () => {
    const rewind = createRewind();
    const hook = jest.fn();
    const pad = rewind.input('pad', () => 100);
    const scene = {
      base: 10,
      tick: rewind.loop(function (this: { base: number }, n: number) {
        return this.base + n + pad();
      }),
    };
    rewind.afterUpdate(hook);
    rewind.breakWhen(() => true);
    rewind.pause();
    expect([scene.tick(1), scene.tick(2), hook.mock.calls.length, rewind.paused]).toEqual([111, 112, 2, false]);
  });

  test('has a clock that runs', async () => {
    const rewind = createRewind();
    const before = rewind.now();
    await new Promise((resolve) => setTimeout(resolve, 5));
    expect(rewind.now()).toBeGreaterThan(before);
  });

  test('says why it cannot go back', () => {
    const { seek, replay, why, history } = createRewind();
    for (const call of [() => seek(0), () => replay(), () => why('game'), () => history.get('game')])
      expectRefusal(call, 'DISABLED', 'enabled: false');
  });
});

describe("the observables of tickback/off do as RxJS's EMPTY does", () => {
  const fail = () => {
    throw new Error('No');
  };
  const USES: Record<string, (empty, other) => rx.Observable<unknown>> = {
    alone: (empty) => empty,
    map: (empty) => empty.pipe(rx.map(String), rx.distinctUntilChanged()),
    startWith: (empty) => empty.pipe(rx.startWith(1, 2), rx.take(1)),
    share: (empty) => empty.pipe(rx.defaultIfEmpty(1), rx.share(), rx.toArray()),
    first: (empty) => empty.pipe(rx.first()),
    'a throw': (empty) => empty.pipe(rx.endWith(1), rx.map(fail), rx.retry(1)),
    concatWith: (empty, other) => empty.pipe(rx.concatWith(other), rx.map(String)),
    catchError: (empty, other) =>
      empty.pipe(
        rx.throwIfEmpty(),
        rx.catchError(() => other),
      ),
    takeUntil: (empty, other) => other.pipe(rx.takeUntil(empty)),
    merge: (empty, other) => rx.merge(empty, other),
    switchMap: (empty, other) => other.pipe(rx.switchMap(() => empty)),
  };

  function eventsOf(use, empty) {
    const [events, other] = [[] as unknown[], new rx.Subject()];
    const subscription = use(empty, other)
      .pipe(rx.finalize(() => events.push('finalized')))
      .subscribe({
        next: (value) => events.push(value),
        error: ({ message }) => events.push(message),
        complete: () => events.push('complete'),
      });
    other.next(3);
    events.push(subscription.closed, other.observed);
    subscription.unsubscribe();
    other.next(4);
    return [...events, subscription.closed, other.observed];
  }

  test.each(Object.keys(USES))('%s', (name) => {
    expect(eventsOf(USES[name], off.createRewind().frame$)).toEqual(eventsOf(USES[name], rx.EMPTY));
  });

  test('promises', async () => {
    const empty = off.createRewind().observe('game');
    expect(rx.isObservable(empty)).toBe(true);
    expect(await rx.firstValueFrom(empty, { defaultValue: 1 })).toBe(1);
    expect(await empty.pipe(rx.endWith(2, 3), rx.delay(1)).toPromise()).toBe(3);
    expect(await empty.forEach(fail)).toBeUndefined();
  });
});
