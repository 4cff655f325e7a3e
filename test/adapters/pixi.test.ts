import './with-navigator.js';
import { AnimatedSprite, Container, Graphics, Sprite, Text, Texture } from 'pixi.js';
import { createRewind } from 'tickback';
import { trackPixi } from 'tickback/adapters/pixi';

afterEach(() => jest.restoreAllMocks());

function setUp(options?) {
  const rewind = createRewind();
  const stage = new Container({ isRenderGroup: true });
  return { rewind, stage, untrack: trackPixi(rewind, 'stage', stage, options) };
}

test('a destroyed sprite comes back as the same object, with its listeners and its bounds', () => {
  const { rewind, stage } = setUp();
  const sprite = stage.addChild(new Sprite({ texture: Texture.WHITE, x: 10, scale: 4 }));
  rewind.track('held', { sprite });
  const onTap = jest.fn();
  sprite.on('pointertap', onTap);
  rewind.record();
  sprite.destroy();
  rewind.record();
  rewind.seek(0);
  expect(stage.children[0]).toBe(sprite);
  expect(stage.getBounds()).toMatchObject({ minX: 10, maxX: 14 });
  expect(sprite.listeners('pointertap')).toEqual([onTap]);
  rewind.seek(1);
  expect([sprite.destroyed, stage.children]).toEqual([true, []]);
});

test('measuring is not recorded, and is right after a seek', () => {
  const { rewind, stage } = setUp();
  const bar = stage.addChild(new Graphics().rect(0, 0, 5, 5).fill());
  rewind.record();
  stage.getBounds();
  rewind.record();
  bar.clear().rect(0, 0, 50, 5).fill();
  expect(stage.width).toBe(50);
  rewind.record();
  expect(rewind.history.diff(0, 1)).toEqual([]);
  rewind.seek(0);
  expect(stage.width).toBe(5);
});

test('a revived Graphics follows its context again, and only once', () => {
  const { rewind, stage } = setUp();
  const bar = stage.addChild(new Graphics().rect(0, 0, 5, 5).fill());
  rewind.record();
  bar.destroy();
  rewind.record();
  rewind.seek(0);
  rewind.seek(0);
  expect([stage.width, bar.context.listenerCount('update')]).toEqual([5, 1]);
  bar.rect(0, 0, 50, 5).fill();
  expect(stage.width).toBe(50);
});

test('a mask that a rewind gave back is not handed to the next container', () => {
  const { rewind, stage } = setUp();
  const [first, second, firstMask, secondMask] = Array.from({ length: 4 }, () => stage.addChild(new Graphics()));
  first.mask = firstMask;
  rewind.record();
  first.mask = null;
  rewind.record();
  rewind.seek(0);
  rewind.resume();
  second.mask = secondMask;
  expect(first.mask).toBe(firstMask);
});

test("it takes a root's options", () => {
  const afterRestore = jest.fn();
  const { rewind, stage } = setUp({ ignore: ['label'], afterRestore });
  rewind.record();
  Object.assign(stage, { label: 'later', x: 5 });
  rewind.record();
  rewind.seek(0);
  expect([stage.label, stage.x, afterRestore.mock.calls.length]).toEqual(['later', 0, 1]);
});

test('a seek warns of a destroyed texture and of a sprite on the shared ticker', () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const { rewind, stage } = setUp();
  const walker = stage.addChild(new AnimatedSprite([Texture.WHITE]));
  const sprite = stage.addChild(new Sprite(new Texture()));
  rewind.record();
  rewind.seek(0);
  expect(warn).not.toHaveBeenCalled();

  rewind.resume();
  Object.assign(globalThis, { requestAnimationFrame: () => 1, cancelAnimationFrame: () => {} });
  walker.play();
  rewind.record();
  sprite.destroy({ texture: true });
  rewind.record();
  rewind.seek(1);
  expect(warn.mock.calls.flat()).toEqual([/autoUpdate/, /texture: true/].map((text) => expect.stringMatching(text)));
});

test("Pixi's own hidden state gets no warning, and the game's does", () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const { rewind, stage } = setUp();
  stage.addChild(new Text({ style: { dropShadow: true } }));
  let taps = 0;
  stage.on('pointertap', () => (stage.x = ++taps));
  rewind.record();
  rewind.seek(0);
  expect(warn.mock.calls.flat().join().match(/^- .*/gm)).toEqual([
    expect.stringContaining('(1): taps at stage._events'),
  ]);
});

test('untracking frees the name', () => {
  const { rewind, stage, untrack } = setUp();
  untrack();
  expect(() => trackPixi(rewind, 'stage', stage)).not.toThrow();
});

test('it says what is wrong with its argument', () => {
  const destroyed = new Container();
  destroyed.destroy();
  for (const wrong of [undefined, { stage: new Container() }, destroyed])
    expect(() => trackPixi(createRewind(), 'stage', wrong as object)).toThrow(/such as app\.stage/);
  const stage = new Container();
  Reflect.deleteProperty(stage, '_updateFlags');
  expect(() => trackPixi(createRewind(), 'stage', stage)).toThrow(/tested version: pixi\.js 7\.1 to 8/);
  expect(() => trackPixi(createRewind({ enabled: false }), 'stage', stage)()).not.toThrow();
});

test('a later Pixi gets one warning at the call if its containers have a new field, and a subclass gets none', () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  class Level extends Container {
    score = 0;
  }
  trackPixi(createRewind(), 'stage', new Level());
  expect(warn).not.toHaveBeenCalled();

  // The constructor sets `effects`, which stands in for the new field.
  const add = (owner: object, value: unknown) =>
    Object.defineProperties(owner, { effects: { value, writable: true, enumerable: true }, _cullCache: { value: 0 } });
  const { effects } = Container.prototype;
  Object.defineProperty(Container.prototype, 'effects', {
    set(value) {
      add(this, value);
    },
  });
  trackPixi(createRewind(), 'stage', new Level());
  Object.defineProperty(Container.prototype, 'effects', { value: effects, writable: true });
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/pixi\.js 7\.1 to 8.*container\._cullCache/)]]);
});
