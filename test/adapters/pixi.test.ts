import './with-navigator.js';
import { Container, Graphics, Sprite, Texture } from 'pixi.js';
import { createRewind } from 'tickback';
import { trackPixi } from 'tickback/adapters/pixi';

function setUp() {
  const rewind = createRewind();
  const stage = new Container({ isRenderGroup: true });
  return { rewind, stage, untrack: trackPixi(rewind, 'stage', stage) };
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
  Reflect.deleteProperty(stage, '_didViewChangeTick');
  expect(() => trackPixi(createRewind(), 'stage', stage)).toThrow(/tested version: pixi\.js 8\.23/);
});
