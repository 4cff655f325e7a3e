import { readRecording } from 'tickback';
import { engineName } from '../../lib/base/engine.js';
import { Encoder } from '../../lib/recording/file/encoder.js';
import { concat, FILE_HEADER, RecordType } from '../../lib/recording/file/records.js';
import { enginesIn } from '../../lib/recording/origin.js';
import { fileOf, recordsOf } from '../recording/file/craft.js';
import { gameOf } from '../timeline/load/games.js';

const CHROMIUM = 'V8 in Chromium 140';
const turning = (cosine) => gameOf({ x: 0 }, { always: (game) => (game.x = cosine) });

/** Two frames as that engine would have saved them. With no name, the file has no origin record. */
function fileFrom(name, cosine) {
  const { rewind, idle } = turning(cosine);
  idle(1);
  const origin = { ...rewind.history.source.origin, engines: [{ from: 0, name }] };
  const added = name ? recordsOf(concat([FILE_HEADER, new Encoder(1, 1).origin(origin)])) : [];
  return fileOf([...recordsOf(rewind.save()).filter(({ type }) => type !== RecordType.Origin), ...added]);
}

function hintFor(name, recorded, actual) {
  const { rewind } = turning(actual);
  rewind.load(fileFrom(name, recorded));
  return rewind.replay().hint;
}

describe("a divergence's hint", () => {
  test('leads with the two engines if the numbers differ in their last bits', () => {
    const opening = `The numbers differ only in their last bits. This frame was recorded by ${CHROMIUM}, and is replayed by V8`;
    expect(hintFor(CHROMIUM, 0.1 + 0.2, 0.3).slice(0, opening.length)).toBe(opening);
  });

  test('ends with them if the numbers are far apart', () =>
    expect(hintFor(CHROMIUM, 0.5, 0.3)).toMatch(/^The update probably depends.*recorded by V8 in Chromium 140/));

  test('has no word of engines if they are the same', () =>
    expect(hintFor(engineName(), 0.1 + 0.2, 0.3)).not.toMatch(/engine/i));

  test('suggests them for a file that names none, but only for the last bits', () => {
    expect(hintFor(undefined, 0.1 + 0.2, 0.3)).toMatch(
      /^The numbers differ only.*does not say which JavaScript engine/,
    );
    expect(hintFor(undefined, 0.5, 0.3)).not.toMatch(/engine/i);
  });
});

test('a file that was loaded and saved again names the engine of each frame', () => {
  const { rewind, idle } = turning(1);
  const engines = () => {
    const { source, first, last } = readRecording(rewind.save());
    return enginesIn(source.origin, first, last);
  };
  rewind.load(fileFrom(CHROMIUM, 1));
  expect(engines()).toEqual([CHROMIUM]);
  rewind.resume();
  idle(1);
  expect(engines()).toEqual([CHROMIUM, engineName()]);
});

test.each([
  [
    'V8 in Chromium 131',
    'Mozilla/5.0 (X11) AppleWebKit/537.36 (KHTML, like Gecko) HeadlessChrome/131.0.0.0 Safari/537.36',
  ],
  ['SpiderMonkey in Firefox 128', 'Mozilla/5.0 (X11; rv:128.0) Gecko/20100101 Firefox/128.0'],
  [
    'JavaScriptCore in Safari 17.5',
    'Mozilla/5.0 (Macintosh) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Safari/605.1.15',
  ],
  [
    'JavaScriptCore in WebKit 605',
    'Mozilla/5.0 (iPhone) AppleWebKit/605.1.15 (KHTML, like Gecko) CriOS/131.0 Mobile/15E148 Safari/604.1',
  ],
  [undefined, 'A toaster'],
])('the engine is %s', (name, userAgent) => expect(engineName({ navigator: { userAgent } })).toBe(name));
