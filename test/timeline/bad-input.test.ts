import { createRewind } from 'tickback';
import { expectRefusal } from '../base/refusals.js';
import { startCounter } from './counter.js';

test.each<[string, unknown[]]>([
  ['maxFrames', [0, -1, 1.5, NaN, '10', null]],
  ['maxBytes', [0, '64MB']],
  ['tickRate', [0, Infinity]],
  ['seed', [NaN, 'abc']],
  ['patchGlobals', [1]],
  ['outsideWrites', ['false']],
  ['enabled', ['no']],
  ['names', [{ speed: 3 }, 'Orc']],
  ['maxframes', [10]],
])('createRewind names a wrong %s', (name, values) => {
  for (const value of values) expectRefusal(() => createRewind({ [name]: value }), 'BAD_OPTION', name);
});

const CALLS: [string, (rewind) => unknown][] = [
  ['BAD_ARGUMENT', (rewind) => rewind.track({})],
  ['BAD_ARGUMENT', (rewind) => rewind.track('', {})],
  ['BAD_ARGUMENT', (rewind) => rewind.track('other', 3)],
  ['BAD_ARGUMENT', (rewind) => rewind.proxy('other', null)],
  ['BAD_OPTION', (rewind) => rewind.track('other', {}, { ignore: 'cache' })],
  ['BAD_OPTION', (rewind) => rewind.track('other', {}, { exclude: [] })],
  ['BAD_OPTION', (rewind) => rewind.proxy('other', {}, { opaque: true })],
  ['BAD_ARGUMENT', (rewind) => rewind.bind('other', Number)],
  ['BAD_OPTION', (rewind) => rewind.bind('other', Number, Number, { copy: 1 })],
  ['NAME_TAKEN', (rewind) => rewind.track('game', {})],
  ['UNKNOWN_ROOT', (rewind) => rewind.untrack('gaem')],
  ['BAD_ARGUMENT', (rewind) => rewind.loop()],
  ['BAD_ARGUMENT', (rewind) => rewind.afterUpdate('hook')],
  ['FRAME_OUTSIDE_HISTORY', (rewind) => rewind.seek(4)],
  ['FRAME_OUTSIDE_HISTORY', (rewind) => rewind.seek(-1)],
  ['FRAME_OUTSIDE_HISTORY', (rewind) => rewind.seek(1.5)],
  ['FRAME_OUTSIDE_HISTORY', (rewind) => rewind.seek(NaN)],
  ['FRAME_OUTSIDE_HISTORY', (rewind) => rewind.seek('1')],
  ['BAD_ARGUMENT', (rewind) => rewind.step(0.5)],
  ['BAD_ARGUMENT', (rewind) => rewind.play(NaN)],
  ['BAD_PATH', (rewind) => rewind.observe('game..n')],
  ['BAD_PATH', (rewind) => rewind.why('game[')],
  ['PATH_NOT_FOUND', (rewind) => rewind.why('game.m')],
  ['FRAME_OUTSIDE_HISTORY', (rewind) => rewind.why('game.n', 4)],
  ['FRAME_OUTSIDE_HISTORY', (rewind) => rewind.replay({ to: 4 })],
  ['BAD_RANGE', (rewind) => rewind.replay({ from: 2, to: 1 })],
  ['BAD_OPTION', (rewind) => rewind.replay({ form: 1 })],
  ['BAD_OPTION', (rewind) => rewind.replay(1)],
  ['BAD_CONDITION', (rewind) => rewind.breakWhen('game.n = 1')],
  ['BAD_ARGUMENT', (rewind) => rewind.breakWhen(true)],
  ['BAD_ARGUMENT', (rewind) => rewind.input('pad')],
  ['BAD_ARGUMENT', (rewind) => rewind.plot('speed', undefined)],
  ['BAD_ARGUMENT', (rewind) => rewind.enablePlots('ai', 'off')],
  ['BAD_ARGUMENT', (rewind) => rewind.log({})],
  ['BAD_ARGUMENT', (rewind) => rewind.load(undefined)],
];

test.each(CALLS.map(([code, call]) => [String(call).replace(/.*?=> /, ''), code, call] as const))(
  '%s is %s, and leaves game and history as they were',
  (_, code, call) => {
    const { rewind, history, game, run } = startCounter();
    run(3);
    game.note = 'pending';
    expectRefusal(() => call(rewind), code);
    expect([rewind.paused, rewind.frame, run(1)]).toEqual([false, 3, [4]]);
    expect(history.diff(3, 4).map(({ path }) => path)).toEqual(['game.n', 'game.note']);
  },
);

test('a frame outside the history is named, beside the frames that are there', () => {
  const { rewind, run } = startCounter('loop', { maxFrames: 10 });
  run(50);
  expect(expectRefusal(() => rewind.seek(12), 'FRAME_OUTSIDE_HISTORY', /12.*41 to 50/).frame).toBe(12);
});

test('a seek before the first frame says that there is none', () => {
  expectRefusal(() => createRewind().seek(0), 'FRAME_OUTSIDE_HISTORY', /record|loop/);
});

test.each(['seek', 'step', 'play', 'resume', 'record', 'replay', 'why'])('%s is refused inside an update', (method) => {
  const { rewind, history, game, run } = startCounter();
  const argument = { seek: 0, why: 'game.n' }[method];
  rewind.loop(() => {
    game.n++;
    expectRefusal(() => rewind[method](argument), 'BUSY', `${method}() was called from inside an update`);
  });
  run(2);
  expect(history.series('game.n')).toEqual([0, 1, 2]);
});

test('a seek is refused inside afterUpdate and afterRestore', () => {
  const { rewind, game, run } = startCounter();
  const hook = jest.fn(() => void expectRefusal(() => rewind.seek(0), 'BUSY'));
  rewind.track('view', {}, { afterRestore: hook });
  rewind.afterUpdate(hook);
  run(2);
  rewind.seek(1);
  expect([game.n, hook.mock.calls.length]).toEqual([1, 3]);
});

test("a slider's string is shown as a string, since it would look like a good frame", () => {
  const rewind = createRewind();
  rewind.record();
  expectRefusal(() => rewind.seek('0' as never), 'FRAME_OUTSIDE_HISTORY', '"0" is not a frame');
});
