import type * as Pixi from 'pixi.js';
import { trackPixi } from 'tickback/adapters/pixi';
import * as api from './pixi-api.js';
import type { Calls, CreateRandomGame, Dice } from './random-play.js';

declare const PIXI: typeof Pixi;

let shared: { app: Pixi.Application; textures: Pixi.Texture[] };

function createWorld(textures: Pixi.Texture[]) {
  const stage = new PIXI.Container();
  const groups = [0, 1, 2].map((index) => stage.addChild(Object.assign(new PIXI.Container(), { x: index * 5 })));
  groups[1].isRenderGroup = groups[2].sortableChildren = true;
  const holes = [0, 1].map((index) =>
    stage.addChild(api.paintBox(new PIXI.Graphics(), 0x222222, index * 70, 9, 80, 90)),
  );
  // Pixi 8 has had particles since 8.5, and layers since 8.7.
  const sparks = (api.isPixi7() || PIXI.Particle) && stage.addChild(new PIXI.ParticleContainer());
  const layer = PIXI.RenderLayer && stage.addChild(new PIXI.RenderLayer());
  stage.addChild(...groups);
  const walker = stage.addChild(api.createWalker(textures));
  const style = new PIXI.TextStyle({ fontSize: 12, fill: 'cyan' });
  const badge = api.paintBox(new PIXI.Graphics(), 0xff00ff, 0, 0, 8, 8);
  const things: { kind: string; view: Pixi.Container }[] = [];
  const dye = new PIXI.ColorMatrixFilter();
  return { stage, groups, holes, sparks, layer, walker, style, badge, dye, things, log: [] as unknown[] };
}

function callsOn(world: ReturnType<typeof createWorld>, textures: Pixi.Texture[]): Calls {
  const { groups, things, sparks, layer, log } = world;
  const spawn = (kind: string, create: (dice: Dice) => Pixi.Container) => (dice: Dice) => {
    const view = dice.pick(groups).addChild(create(dice));
    view.position.set(dice.below(130), dice.below(100));
    view.on('destroyed', () => log.push(`${kind} destroyed`));
    things.push({ kind, view });
  };
  const on = (kinds: string, call: (view, dice: Dice) => unknown) => (dice: Dice) => {
    const candidates = things.filter(({ kind }) => kinds === '*' || kinds.split(' ').includes(kind));
    return candidates.length > 0 && call(dice.pick(candidates).view, dice);
  };
  const paint = (pen: Pixi.Graphics, dice: Dice) =>
    api.paintBox(pen, dice.color(), dice.below(9), dice.below(9), 4 + dice.below(25), 9);

  return {
    sprite: spawn('sprite', (dice) => new PIXI.Sprite(dice.pick(textures))),
    graphics: spawn('graphics', (dice) => paint(new PIXI.Graphics(), dice)),
    sharedGraphics: spawn('shared', () => api.createGraphics(world.badge)),
    text: spawn('text', (dice) => api.createText(`t${dice.below(3)}`, { fontSize: 14, fill: dice.color() })),
    sharedText: spawn('label', (dice) => api.createText(`s${dice.below(3)}`, world.style)),
    bitmapText: spawn('bitmap', (dice) => api.createBitmapText(`${dice.below(99)}`)),
    tiling: spawn('tiling', (dice) => api.createTilingSprite(dice.pick(textures))),
    nineSlice: spawn('nine', (dice) => api.createNineSlice(dice.pick(textures))),
    plane: spawn('plane', () => api.createPlane(textures[0])),

    move: on('*', (view, dice) => view.position.set(dice.below(130), dice.below(100))),
    turn: on('*', (view, dice) => (view.angle = dice.below(4) * 30)),
    skew: on('*', (view, dice) => view.skew.set(dice.between(0, 0.4), 0)),
    pivot: on('*', (view, dice) => view.pivot.set(dice.below(9))),
    resize: on('sprite tiling nine', (view, dice) => (view.width = 10 + dice.below(40))),
    // Pixi 8.0 does not notice a TilingSprite's new anchor, nor Pixi 7 a Graphics' new blend mode. A seek would show both.
    anchor: on(PIXI.VERSION.startsWith('8.0.') ? 'sprite text bitmap' : 'sprite text bitmap tiling', (view, dice) =>
      view.anchor.set(dice.pick([0, 0.5, 1])),
    ),
    alpha: on('*', (view, dice) => (view.alpha = dice.between(0.4, 1))),
    tint: on('*', (view, dice) => (view.tint = dice.color())),
    blend: on(
      api.isPixi7() ? 'sprite' : 'sprite graphics',
      (view, dice) => (view.blendMode = dice.pick(api.isPixi7() ? [0, 1] : ['normal', 'add'])),
    ),
    hide: on('*', (view) => (view.visible = !view.visible)),
    depth: on('*', (view, dice) => (view.zIndex = dice.below(4))),
    texture: on('sprite tiling nine', (view, dice) => (view.texture = dice.pick(textures))),
    scroll: on('tiling', (view, dice) => view.tilePosition.set(dice.below(9), 0)),
    paint: on('graphics', (view, dice) => paint(dice.chance() ? view.clear() : view, dice)),
    paintShared: (dice) => paint(world.badge.clear(), dice),
    setText: on('text label bitmap', (view, dice) => (view.text = `${dice.below(999)}`)),
    style: on('text label', (view, dice) =>
      Object.assign(view.style, { fontSize: 10 + dice.below(9), fill: dice.color() }),
    ),
    filter: on('sprite graphics', (view, dice) => {
      view.filters = dice.chance(0.7) ? [Object.assign(new PIXI.AlphaFilter(), { alpha: dice.between(0.3, 0.8) })] : [];
    }),
    blur: on('sprite graphics', (view) => (view.filters = [api.createBlur()])),
    sharedFilter: on('sprite graphics', (view) => (view.filters = [world.dye])),
    dye: (dice) => world.dye.hue(dice.below(360), dice.chance()),
    tuneFilters(dice) {
      for (const filter of things.flatMap(({ view }) => view.filters ?? [])) {
        filter.enabled = dice.chance(0.8);
        Object.assign(filter, 'blur' in filter ? { blur: 1 + dice.below(4) } : { alpha: dice.between(0.3, 0.9) });
      }
    },
    // Early versions of Pixi 8 keep the old bounds of a Graphics that is not drawn.
    measure: on(
      '*',
      (view) =>
        view.parent && view.visible && log.push([view.width, view.getBounds().x, view.toGlobal({ x: 1, y: 1 }).y]),
    ),

    reparent: on('*', (view, dice) => dice.pick(groups).addChild(view)),
    remove: on('*', (view) => view.removeFromParent()),
    destroy: on('*', (view) => {
      things.splice(
        things.findIndex((thing) => thing.view === view),
        1,
      );
      view.destroy();
    }),
    moveGroup: (dice) => Object.assign(dice.pick(groups), { y: dice.below(20), alpha: dice.between(0.7, 1) }),
    nest: (dice) => dice.pick([world.stage, groups[0]]).addChild(groups[1]),
    mask(dice) {
      const index = dice.below(2);
      groups[index * 2].mask = dice.chance() ? world.holes[index] : null;
    },
    layer: on(
      'sprite',
      (view, dice) => view.parent && view.parent !== groups[1] && layer?.[dice.pick(['attach', 'detach'])](view),
    ),
    spark(dice) {
      const place = { x: dice.below(150), y: dice.below(110) };
      if (api.isPixi7()) sparks.addChild(Object.assign(new PIXI.Sprite(textures[0]), place));
      else sparks?.addParticle(new PIXI.Particle({ texture: textures[0], ...place }));
    },
    walk: (dice) => world.walker[dice.pick(['gotoAndPlay', 'gotoAndStop'])](dice.below(3)),
  };
}

export const createRandomGame: CreateRandomGame = async (rewind, act) => {
  if (!shared) {
    const app = await api.createApp();
    shared = {
      app,
      textures: [0xff0000, 0x00ff00, 0xffd700].map((color, at) => api.textureOf(app, color, 10 + at * 4)),
    };
  }
  const { app, textures } = shared;
  const world = rewind.track('game', createWorld(textures));
  const draw = () => (app.renderer.render(world.stage), app.renderer.canvas ?? app.view);
  // A game may have been drawn before it is tracked.
  draw();
  trackPixi(rewind, 'stage', world.stage);
  return {
    tick: rewind.loop(() => {
      act();
      world.walker.update((api.isPixi7() ? 1 : { deltaTime: 1 }) as Pixi.Ticker);
    }),
    draw,
    calls: callsOn(world, textures),
    describe: () => [
      world.log,
      world.things.map(({ kind, view }) => [kind, view.parent?.children.indexOf(view), view.height]),
    ],
    dispose() {
      rewind.dispose();
      // The next game shares the renderer, and must not find this one's textures there.
      for (const { view } of world.things) view.destroy();
    },
  };
};
