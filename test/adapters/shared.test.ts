import { createRewind } from 'tickback';
import { mergeOptions } from '../../adapters/shared/options.js';
import { checkVersion, isRecording } from '../../adapters/shared/versions.js';

const RANGE = { adapter: 'trackToy', engine: 'Toy', oldest: '3.60', newest: '4' };

afterEach(() => jest.restoreAllMocks());

function warningsFor(version: string | undefined, rewind = createRewind()) {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  for (let calls = 0; calls < 2; calls++) checkVersion(rewind, RANGE, { version });
  return warn.mock.calls.flat();
}

test.each(['3.60.0', '3.100.1', '4.0.0-rc.1', '4.99.0', undefined])('version %s passes in silence', (version) => {
  expect(warningsFor(version)).toEqual([]);
});

test.each(['3.9.0', '3.55.2', '5.0.0'])('version %s is tried with one warning', (version) => {
  expect(warningsFor(version)).toEqual([expect.stringMatching(`Toy 3.60 to 4, .* Toy ${version}`)]);
});

test('an engine that lacks a part is refused, with the range', () => {
  expect(() => checkVersion(createRewind(), RANGE, { version: '2.0.0', missing: 'its pool' })).toThrow(
    'trackToy relies on its pool, which Toy 2.0.0 lacks. Use a tested version: Toy 3.60 to 4.',
  );
});

test('with recording off, nothing is checked', () => {
  const rewind = createRewind({ enabled: false });
  expect([isRecording(rewind), isRecording(createRewind())]).toEqual([false, true]);
  expect(() => checkVersion(rewind, RANGE, { missing: 'its pool' })).not.toThrow();
  expect(warningsFor('1.0.0', rewind)).toEqual([]);
});

test("the game's options add to the adapter's", () => {
  const rewind = createRewind();
  const state = { cache: 0, log: 0, hp: 0, texture: { size: 0 }, sound: { volume: 0 } };
  const calls: string[] = [];
  const options = mergeOptions(
    'trackToy',
    { ignore: (_, key) => key === 'cache', opaque: (value) => 'size' in value, afterRestore: () => calls.push('own') },
    { ignore: ['log'], opaque: (value) => 'volume' in value, afterRestore: () => calls.push('given') },
  );
  rewind.track('toy', state, options);
  rewind.record();
  state.cache = state.log = state.hp = state.texture.size = state.sound.volume = 1;
  rewind.record();
  rewind.seek(0);
  expect(state).toEqual({ cache: 1, log: 1, hp: 0, texture: { size: 1 }, sound: { volume: 1 } });
  expect(calls).toEqual(['own', 'given']);
});

test('names are joined, and other options are passed on', () => {
  expect(mergeOptions('trackToy', { names: { Map } }, { names: { Set }, compare: false, opaque: undefined })).toEqual({
    names: { Map, Set },
    compare: false,
  });
});

test.each([
  [null],
  [{ ignore: 'log' }],
  [{ ignore: [{}] }],
  [{ opaque: true }],
  [{ ignor: [] }],
  [{ trackedOnly: true }],
])('the options %j are refused', (given) => {
  const own = { ignore: ['cache'], opaque: () => false };
  expect(() => createRewind().track('toy', {}, mergeOptions('trackToy', own, given as object))).toThrow(
    expect.objectContaining({ code: 'BAD_OPTION' }),
  );
});
