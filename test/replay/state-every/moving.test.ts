import { createRewind } from 'tickback';
import { createConsole } from 'tickback/console';
import { collectWarnings, expectRefusal } from '../../base/refusals.js';
import { startGame, stretches, xAt } from './game.js';

const warnings = collectWarnings();

describe('recording', () => {
  test('stores state for every Nth frame, and the notes of all', () => {
    const { history, run, counts } = startGame({}, (_, rewind, input) => {
      rewind.plot('input', input);
      if (input === 13) rewind.log('thirteen', { input });
    });
    run(30);
    expect(history.withoutState()).toEqual(stretches([1, 9], [11, 19], [21, 29]));
    expect(history.plot('input', { from: 12, to: 14 })).toEqual([12, 13, 14]);
    expect(history.logs()).toEqual([{ frame: 13, message: 'thirteen', data: { input: 13 } }]);
    expect([history.inputs(7).args, history.find('$args.0 == 17'), history.get('$args.0', 4)]).toEqual([[7], 17, 4]);
    expect([history.get('game.x', 20), counts.reruns]).toEqual([xAt(20), 0]);
  });

  test.each([0, 1.5, -1, 'often', NaN])('refuses stateEvery: %p', (stateEvery) => {
    expectRefusal(() => createRewind({ stateEvery } as never), 'BAD_OPTION', 'stateEvery');
  });

  test('refuses outsideWrites, and a game with no loop', () => {
    expectRefusal(() => createRewind({ stateEvery: 2, outsideWrites: true }), 'BAD_OPTION', 'between two updates');
    const rewind = createRewind({ stateEvery: 2 });
    rewind.record();
    expectRefusal(() => rewind.record(), 'NO_LOOP', 'stateEvery');
  });

  test.each([
    ['a pause', ({ rewind }) => (rewind.pause(), rewind.resume())],
    ['a save', ({ rewind }) => rewind.save()],
    ['a query', ({ history }) => expect(history.get('game.x')).toBe(xAt(4))],
    ['beginUpdate', ({ rewind }) => rewind.beginUpdate()],
  ])('%s gives the newest frame its state, and makes no frame', (_, action) => {
    const started = startGame({}, (game, rewind) => rewind.log('tick', game.n));
    started.run(4);
    started.rewind.log('between');
    action(started);
    started.run(6);
    const { history } = started;
    expect([history.last, history.withoutState()]).toEqual([10, stretches([1, 3], [5, 9])]);
    expect(history.logs({ from: 4, to: 5 }).map(({ frame, message }) => `${frame} ${message}`)).toEqual([
      '4 tick',
      '5 between',
      '5 tick',
    ]);
    expect(started.rewind.replay()).toEqual({ ok: true, frames: 10 });
  });

  test('an edit, a pin, a new root and a throw store state at once, and lose nothing', () => {
    const { rewind, history, game, run, tick } = startGame({ stateEvery: 100 }, (_, __, input) => {
      if (input < 0) throw new Error('negative');
    });
    const console = createConsole(rewind);
    run(3);
    console.run('game.flash = 7');
    run(3);
    console.run('pin game.flash = 9');
    run(2);
    console.run('unpin all');
    run(3);
    rewind.track('level', { name: 'cave' });
    run(3);
    expect(() => tick(-1)).toThrow('negative');
    run(2);
    expect(history.withoutState()).toEqual(stretches([1, 2], [5, 5], [9, 10], [13, 14], [16, 16]));
    const flashes = Array.from({ length: 18 }, (_, frame) => (rewind.seek(frame), game.flash));
    expect(flashes.join('')).toBe('000077799999999999');
    expect([history.find('level.name == "cave"'), warnings]).toEqual([12, []]);
  });

  test('breakWhen sees every frame: a written condition by storing state, and a function without', () => {
    const { rewind, history, run } = startGame();
    rewind.breakWhen(() => rewind.frame === 4);
    run(6);
    expect([rewind.frame, history.withoutState()]).toEqual([4, stretches([1, 3])]);
    rewind.resume();
    const remove = rewind.breakWhen('game.n == 7');
    run(6);
    expect([rewind.frame, history.withoutState()]).toEqual([7, stretches([1, 3])]);
    remove();
    rewind.resume();
    run(3);
    expect(history.withoutState()).toEqual(stretches([1, 3], [8, 9]));
  });

  test('observe hears of every change', () => {
    const { rewind, run } = startGame();
    run(2);
    const seen = [];
    rewind.observe('game.n').subscribe((n) => seen.push(n));
    run(3);
    expect(seen).toEqual([3, 4, 5]);
  });

  test('the history starts at a stored state, and stays within maxFrames', () => {
    const { rewind, history, game, run } = startGame({ maxFrames: 25 });
    run(57);
    expect(history.first).toBe(40);
    rewind.seek(41);
    expect(game.x).toBe(xAt(41));
    const short = startGame({ maxFrames: 6, stateEvery: 60 });
    short.run(20);
    expect([short.history.first, short.history.withoutState()]).toEqual([15, stretches([16, 17], [19, 19])]);
  });
});

describe('reaching a frame', () => {
  test('a seek runs its stretch once, as a replay, and tells only of the frame asked for', () => {
    const frames = [];
    const { rewind, game, run, counts } = startGame({}, (_, { replaying, frame }) => replaying && frames.push(frame));
    run(35);
    const told = [];
    rewind.frame$.subscribe(({ frame }) => told.push(frame));
    for (const frame of [14, 11, 19, 20, 10]) {
      rewind.seek(frame);
      expect([game.n, game.x, rewind.replaying]).toEqual([frame, xAt(frame), false]);
    }
    expect([counts.reruns, told]).toEqual([10, [14, 11, 19, 20, 10]]);
    expect(frames).toEqual([10, 11, 12, 13, 14, 15, 16, 17, 18, 19]);
  });

  test.each([1, -1])('play at speed %d shows every frame', (speed) => {
    const { rewind, game, run, tick } = startGame();
    run(25);
    rewind.seek(speed > 0 ? 0 : 25);
    rewind.play(speed);
    const shown = Array.from({ length: 25 }, () => (tick(0), game.x));
    expect(shown).toEqual(Array.from({ length: 25 }, (_, at) => xAt(speed > 0 ? at + 1 : 24 - at)));
  });

  test('why finds a write that a later frame of the stretch undid, and leaves a running game as it was', () => {
    const { rewind, game, run } = startGame({}, function blink(state) {
      if (state.n === 13) state.flash = 1;
      if (state.n === 15) state.flash = 0;
    });
    run(34);
    expect(rewind.why('game.flash')).toMatchObject({ frame: 15, before: 1, stack: expect.stringContaining('blink') });
    for (const frame of [11, 20])
      expect(rewind.why('game.x', frame)).toMatchObject({ frame, stack: expect.any(String) });
    expect(rewind.writes(13).map(({ path }) => path)).toEqual(['game.n', 'game.x', 'game.flash']);
    expect([rewind.paused, game.n]).toEqual([false, 34]);
  });

  test('the console reads, searches and draws frames without state', () => {
    const { rewind, run } = startGame();
    run(40);
    const { run: type } = createConsole(rewind);
    expect(type('print game.x@33').text).toBe(`${xAt(33)}`);
    expect(type('dump game.n 22 23').text).toContain('game.n: 22 → 23');
    expect(type('find game.n == 17').text).toContain('Frame 17 ');
    expect(type('plot game.x').text).toContain(`frames 0 to 40: from 0 to ${xAt(40)}`);
  });

  test('an object that outlives its stretch comes back as itself, with its id', () => {
    const { rewind, history, game, run } = startGame({}, ({ n, orcs }) => {
      if (n % 10 === 2 || n % 10 === 3) orcs.push({ born: n });
      if (n % 10 === 5) orcs.splice(-2, 1);
    });
    run(20);
    const [orc] = game.orcs;
    rewind.seek(4);
    expect(game.orcs).toEqual([{ born: 2 }, { born: 3 }]);
    expect(game.orcs[1]).toBe(orc);
    expect(history.changes('game.orcs', { from: 6, to: 10 })).toEqual([]);
  });

  test('a closure that came and went in the stretch still acts on the object shown', () => {
    const { rewind, game, run } = startGame({}, (state) => {
      if (state.n === 2) state.orcs.push({ hp: 9 });
      const [orc] = state.orcs;
      if (state.n === 2) state.poison = () => orc.hp--;
      if (state.n === 8) delete state.poison;
      state.poison?.();
    });
    run(20);
    rewind.seek(4);
    rewind.resume();
    run(6);
    expect(game.orcs).toEqual([{ hp: 3 }]);
  });

  const dusty = (maxBytes: number) =>
    startGame({ maxBytes }, (state) => (state.dust = Array.from({ length: 500 }, (_, at) => Math.sin(at * state.n))));

  test("a full history's first frame can be reached from the running game", () => {
    for (let ticks = 401; ticks < 560; ticks += 10) {
      const { rewind, history, game, run } = dusty(200_000);
      run(ticks);
      const { first } = history;
      rewind.seek(first);
      expect([first > 0, game.x]).toEqual([true, xAt(first)]);
    }
  });

  test('where the newest state evicts the rest, a seek and why say so, and a step and a replay take what is left', () => {
    const moves = {
      seek: (rewind) => expectRefusal(() => rewind.seek(12), 'FRAME_OUTSIDE_HISTORY', 'Raise maxFrames or maxBytes'),
      why: (rewind) => expectRefusal(() => rewind.why('game.x', 12), 'FRAME_OUTSIDE_HISTORY'),
      step: (rewind) => rewind.step(-1),
      replay: (rewind) => expect(rewind.replay().ok).toBe(true),
    };
    for (const move of Object.values(moves)) {
      const { rewind, history, run } = dusty(14_000);
      run(15);
      expect(history.first).toBe(10);
      move(rewind);
      expect([history.first, rewind.frame]).toEqual([15, 15]);
    }
  });

  test('fills stay within the budget, and never cost the history a frame', () => {
    const maxBytes = 600_000;
    const { rewind, history, game, run } = startGame({ maxBytes }, (state) => {
      state.dust ??= new Float64Array(1000);
      for (let at = 0; at < 1000; at++) state.dust[at] = Math.sin(at * state.n);
    });
    run(1500);
    const { first } = history;
    expect(first).toBeGreaterThan(0);
    for (let frame = first + 3; frame < 1500; frame += 70) {
      rewind.seek(frame);
      expect([game.x, history.first, history.bytes <= maxBytes]).toEqual([xAt(frame), first, true]);
    }
    expectRefusal(() => rewind.fill(), 'STATE_TOO_LARGE', 'are filled in, and no more fit');
  });
});

describe('a game with state that is not tracked', () => {
  const counting = (use: (game, calls: number) => void) => {
    let calls = 0;
    return startGame({}, (game) => use(game, ++calls));
  };

  test('says what the update threw when it ran again', () => {
    const error = new Error('No such sound');
    const { rewind, run } = counting((_, calls) => {
      if (calls > 20) throw error;
    });
    run(20);
    const words = 'in frame 11, the update throws "No such sound"';
    expect(expectRefusal(() => rewind.seek(15), 'DIVERGED', words).cause).toBe(error);
  });

  test('is caught at the next stored state, and the game shows what it showed', () => {
    const { rewind, history, game, run, counts } = counting((state, calls) => (state.flash = calls));
    run(35);
    rewind.seek(30);
    const words = /Frames 11 to 19 cannot be shown.* in frame 20, game.flash is 45, and was recorded as 20/;
    expect(expectRefusal(() => rewind.seek(15), 'DIVERGED', words)).toMatchObject({ frame: 20, path: 'game.flash' });
    expect([rewind.frame, game.n, game.flash]).toEqual([30, 30, 30]);
    expectRefusal(() => rewind.seek(12), 'DIVERGED');
    expect(counts.reruns).toBe(10);
    expectRefusal(() => history.get('game.flash', 15), 'NO_STATE');
    expectRefusal(() => rewind.why('game.x', 15), 'DIVERGED');
    expectRefusal(() => rewind.fill({ from: 15, to: 16 }), 'DIVERGED');
    expect([rewind.frame, game.flash]).toEqual([30, 30]);
    expect(rewind.replay({ from: 13 })).toMatchObject({ ok: false, divergence: { frame: 20, path: 'game.flash' } });
  });

  test('is caught in the very frame, if the difference has passed by the next stored state', () => {
    const { rewind, run } = counting((game, calls) => (game.flash = calls === 14 ? 1 : 0));
    run(30);
    expect(expectRefusal(() => rewind.seek(14), 'DIVERGED')).toMatchObject({ frame: 14, path: 'game.flash' });
  });

  test('is caught if the passing difference is in the middle of a text', () => {
    const { rewind, run } = counting((game, calls) => (game.flash = `hit by ${calls === 14 ? 'an orc' : 'an elf'}!`));
    run(30);
    expect(expectRefusal(() => rewind.seek(14), 'DIVERGED')).toMatchObject({ frame: 14, path: 'game.flash' });
  });

  const bursting = (place: () => number) =>
    startGame({}, (game) => {
      game.orcs = game.orcs.filter((spark) => --spark.life > 0);
      if (game.n === 13) game.orcs.push({ life: 4, x: place() });
    });

  test.each([
    ['a seek', (rewind) => rewind.seek(14)],
    ['a fill', (rewind) => rewind.fill({ from: 14, to: 14 })],
  ])('is caught by %s if Math.random placed something that came and went within the stretch', (_, reach) => {
    const { rewind, history, game, run } = bursting(() => Math.random());
    run(30);
    const error = expectRefusal(() => reach(rewind), 'DIVERGED', /when they last ran\. The update uses Math.random/);
    expect(error).toMatchObject({ frame: 13, path: 'game.orcs.0.x' });
    expect([rewind.frame, game.n, history.withoutState({ from: 14, to: 14 }).length]).toEqual([30, 30, 1]);
  });

  test('is caught if an unrecorded clock placed something that came and went within the stretch', () => {
    const { rewind, run } = bursting(() => performance.now());
    run(30);
    const error = expectRefusal(() => rewind.seek(14), 'DIVERGED', 'The update uses performance.now');
    expect(error).toMatchObject({ frame: 13, path: 'game.orcs.0.x' });
  });

  test('runs once if it reads a clock in every update, as an engine does to time its step', () => {
    const { rewind, run, counts } = startGame({}, () => void performance.now());
    run(30);
    rewind.seek(14);
    expect(counts.reruns).toBe(10);
  });

  test('is shown if Math.random decides nothing that is tracked, and only that stretch runs twice', () => {
    const { rewind, game, run, counts } = bursting(() => (Math.random() < 2 ? 7 : 0));
    run(30);
    rewind.seek(14);
    expect([game.orcs, counts.reruns]).toEqual([[{ life: 3, x: 7 }], 20]);
    rewind.seek(25);
    expect([game.x, counts.reruns]).toEqual([xAt(25), 30]);
    rewind.seek(13);
    rewind.resume();
    run(2);
    expect(game.orcs).toEqual([{ life: 2, x: 7 }]);
  });

  test('is caught if only the re-run throws', () => {
    const { rewind, run } = counting((_, calls) => void (calls === 33 && JSON.parse('{')));
    run(30);
    expect(expectRefusal(() => rewind.seek(14), 'DIVERGED')).toMatchObject({ frame: 13, path: '$error' });
  });

  test('stops playback with a warning, and keeps the edits of a pause at a failed seek', () => {
    const { rewind, game, run, tick } = counting((state, calls) => (state.flash = calls));
    run(30);
    rewind.seek(10);
    rewind.play();
    tick(0);
    tick(0);
    expect([rewind.frame, game.flash, warnings]).toEqual([10, 10, [expect.stringContaining('Playback has stopped')]]);
    createConsole(rewind).run('game.x = -1');
    expectRefusal(() => rewind.seek(25), 'DIVERGED');
    expect([rewind.frame, game.x]).toEqual([10, -1]);
  });

  test('a write between two updates loses only its own stretch', () => {
    const { rewind, game, run } = startGame();
    run(15);
    game.flash = 1;
    run(15);
    expectRefusal(() => rewind.seek(17), 'DIVERGED', 'a write made between two updates is not recorded');
    rewind.seek(25);
    expect([game.x, game.flash]).toEqual([xAt(25), 1]);
  });

  test('a game that keeps writing between updates is told so while it runs, once', () => {
    const { game, run } = startGame();
    for (; game.flash < 200; game.flash++) run(1);
    expect(warnings).toEqual([expect.stringMatching(/^tickback: game was written between two updates/)]);
  });
});
