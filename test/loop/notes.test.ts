import { setTimeout as sleep } from 'node:timers/promises';
import { collectWarnings } from '../base/refusals.js';
import { start } from '../capture/ways-in.js';
import { DRIVERS, startCounter } from '../timeline/counter.js';

const warnings = collectWarnings();

test('plot takes numbers, vectors, booleans and state names, and is undefined where it was not plotted', () => {
  const { rewind, history, frame } = start('track', {});
  const values = [1.5, NaN, { x: 1, y: 2 }, [1, 2, 3], true, 'chase', undefined, 'chase'];
  values.forEach((value) => frame(() => value === undefined || rewind.plot('value', value)));
  expect(history.plot('value', { from: 1 })).toEqual(values);
});

test('a vector is copied when it is plotted', () => {
  const { rewind, history, frame } = start('track', {});
  const pos = { x: 0, y: 0 };
  [1, 2].forEach(() => frame(() => (rewind.plot('pos', pos), pos.x++)));
  expect(history.plot('pos', { from: 1 })).toEqual([0, 1].map((x) => ({ x, y: 0 })));
});

test('scoped names give several samples a frame', () => {
  const { rewind, history, frame } = start('track', {});
  frame(() => ['speed::beforeAI', 'speed::afterAI'].forEach((name, speed) => rewind.plot(name, speed)));
  expect(history.plotNames()).toEqual(['frameTime', 'updateTime', 'speed::beforeAI', 'speed::afterAI']);
  expect([history.plot('speed::afterAI'), warnings]).toEqual([[undefined, 1], []]);
});

test('the same name twice in a frame warns once', () => {
  const { rewind, history, frame } = start('track', {});
  [1, 2].forEach(() => frame(() => [3, 4].forEach((speed) => rewind.plot('speed', speed))));
  expect([history.plot('speed'), warnings]).toEqual([[undefined, 4, 4], [expect.stringContaining('"speed"')]]);
});

test('plots are switched off and on by prefix', () => {
  const { rewind, history, frame } = start('track', {});
  const plotted = () => {
    frame(() => ['ai.state', 'ai.path', 'hp'].forEach((name) => rewind.plot(name, 1)));
    return history.plotNames({ from: rewind.frame }).slice(2).sort();
  };
  rewind.enablePlots('ai.', false);
  expect(plotted()).toEqual(['hp']);
  rewind.enablePlots('ai.path', true);
  expect(plotted()).toEqual(['ai.path', 'hp']);
  rewind.enablePlots('', false);
  expect(plotted()).toEqual([]);
});

test("noticePlots tells of each plot's first use", () => {
  const { rewind, frame } = start('track', {}, { noticePlots: true });
  [1, 2].forEach((speed) => frame(() => rewind.plot('speed', speed)));
  expect(warnings).toEqual([expect.stringContaining('"speed"')]);
});

test("the time between frames and the update's duration are plotted without being asked", async () => {
  const { history, frame } = start('track', {});
  await sleep(20);
  frame(() => {
    for (const until = performance.now() + 5; performance.now() < until;);
  });
  expect(history.plot('frameTime')[1]).toBeGreaterThan(15);
  expect(history.plot('updateTime')[1]).toBeGreaterThanOrEqual(5);
});

test('log stores a copy of its data, even of a tracked object', () => {
  const { rewind, history, game, frame } = start('track', { hp: 3 });
  frame(() => (rewind.log('hit', game), game.hp--, rewind.log('ouch')));
  frame();
  expect(history.logs()).toEqual([
    { frame: 1, message: 'hit', data: { hp: 3 } },
    { frame: 1, message: 'ouch', data: undefined },
  ]);
});

describe.each(DRIVERS)('with %s', (driver) => {
  test('a note made between frames goes with the next one', () => {
    const { rewind, history, run } = startCounter(driver);
    run(1);
    rewind.log('key');
    rewind.plot('fps', 60);
    run(2);
    expect([history.logs()[0].frame, history.plot('fps')]).toEqual([2, [undefined, undefined, 60, undefined]]);
  });

  test('notes are evicted with their frames', () => {
    const { rewind, history, run } = startCounter(driver, { maxFrames: 3 });
    rewind.log('early');
    rewind.plot('early', 1);
    run(5);
    expect([history.logs(), history.plotNames()]).toEqual([[], ['frameTime', 'updateTime']]);
  });

  test('the frame that a resume starts from does not repeat its notes', () => {
    const { rewind, history, run } = startCounter(driver);
    run(1);
    rewind.log('once');
    rewind.plot('once', 1);
    run(2);
    rewind.seek(2);
    rewind.resume();
    run(1);
    expect([history.logs().length, history.plot('once')]).toEqual([1, [undefined, undefined, 1, undefined]]);
  });
});

test.each([true, false])('a replay with compare: %s adds no second copy of logs and plots', (compare) => {
  const { rewind, history, frame } = start('track', {});
  const note = (n) => frame(() => (rewind.log('tick', n), rewind.plot('n', n)));
  [1, 2].forEach(note);
  rewind.replay({ compare });
  rewind.resume();
  note(3);
  expect([history.logs().map(({ data }) => data), history.plot('n', { from: 1 })]).toEqual(Array(2).fill([1, 2, 3]));
  expect(warnings).toEqual([]);
});
