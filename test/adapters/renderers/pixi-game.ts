import type * as Pixi from 'pixi.js';
import type { Rewind } from 'tickback';
import { trackPixi } from 'tickback/adapters/pixi';
import {
  createApp,
  createBlur,
  createGraphics,
  createText,
  createTilingSprite,
  createWalker,
  isPixi7,
  paintBox,
  textureOf,
} from './pixi-api.js';

declare const PIXI: typeof Pixi;

export async function createGame(rewind: Rewind, track = trackPixi) {
  const app = await createApp();
  const { stage } = app;
  const textures = [0xff0000, 0x00ff00, 0xffd700].map((color, index) => textureOf(app, color, 10 + index * 4));
  const world = stage.addChild(Object.assign(new PIXI.Container(), { isRenderGroup: true }));
  const badge = stage.addChild(Object.assign(new PIXI.Container(), { x: 120, y: 90 }));
  const stamp = badge.addChild(new PIXI.Sprite(textures[2]));
  badge.cacheAsTexture?.(true);
  const hero = world.addChild(Object.assign(new PIXI.Sprite(textures[0]), { y: 60 }));
  hero.anchor.set(0.5);
  const spare = world.addChild(Object.assign(new PIXI.Sprite(textures[1]), { x: 30, y: 55 }));
  const walker = world.addChild(Object.assign(createWalker(textures), { y: 100 }));
  const floor = stage.addChild(Object.assign(createTilingSprite(textures[1]), { x: 40, y: 110 }));
  // Pixi 8 has had particles since 8.5.
  const sparks = PIXI.Particle && stage.addChild(new PIXI.ParticleContainer({ texture: textures[0] }));
  const bar = stage.addChild(new PIXI.Graphics());
  const hole = stage.addChild(paintBox(new PIXI.Graphics(), 0xffffff, 0, 8, 30, 22));
  const label = stage.addChild(createText('', { fontSize: 16, fill: 'white', dropShadow: true }));
  world.sortableChildren = true;
  walker.play();

  // Tracked first, and holding Pixi's objects, as a game's own state does.
  const state = rewind.track('game', { ticks: 0, reach: 0, taps: 0, shots: [] as Pixi.Container[], spare, app });
  track(rewind, 'stage', stage);

  // No root reaches these until the first shot.
  const style = new PIXI.TextStyle({ fontSize: 12, fill: 'cyan' });
  const star = paintBox(new PIXI.Graphics(), 0xffffff, -14, 0, 6, 6);

  function spawn(at: number) {
    const shot = Object.assign(new PIXI.Container(), { x: 60 + at, y: 20, isRenderGroup: at === 16 });
    shot.addChild(
      new PIXI.Sprite(textures[at % 3]),
      paintBox(new PIXI.Graphics(), Math.floor(rewind.random() * 0xffffff), -5, -5, 9, 9),
      createGraphics(star),
      createText(`${at}`, style),
    );
    shot.on('pointertap', () => state.taps++);
    state.shots.push(world.addChild(shot));
  }

  const update = rewind.loop(() => {
    const at = ++state.ticks;
    state.reach = hero.getBounds().maxY + label.width + bar.width;
    Object.assign(hero, { x: at * 2, rotation: at / 10, tint: at % 9 < 4 ? 0x8888ff : 0xffffff, visible: at % 13 > 0 });
    hero.texture = textures[Math.floor(at / 5) % 3];
    hero.zIndex = at % 6 < 3 ? 1 : -1;
    world.alpha = 1 - at / 150;
    floor.tilePosition.x = at;
    walker.update((isPixi7() ? 1 : { deltaTime: 1 }) as Pixi.Ticker);
    label.text = `tick ${at >> 2}`;
    if (at % 10 === 0) label.style.fontSize = 16 + at / 5;
    if (at % 3 === 0) paintBox(bar.clear(), 0xff6347, 0, 24, at * 2, 10);
    if (at === 12) bar.mask = hole;
    if (at === 24) bar.mask = null;
    if (at === 44) label.mask = hole;
    if (at === 18) floor.filters = [Object.assign(new PIXI.AlphaFilter(), { alpha: 0.5 })];
    if (at > 18 && at < 33) Object.assign(floor.filters[0], { alpha: at / 40 });
    if (at === 33) floor.filters = null;
    if (at === 36) hero.filters = [createBlur()];
    if (at > 36 && at < 52) Object.assign(hero.filters[0], { blur: at % 4, enabled: at % 5 > 0 });
    if (at === 52) {
      hero.filters[0].destroy();
      hero.filters = null;
    }
    if (at === 30) spare.removeFromParent();
    if (at === 40) world.addChild(spare);
    if (at === 50) spare.texture = textures[2];
    if (at % 7 === 0) {
      stamp.x = at / 5;
      badge.updateCacheTexture?.();
      sparks?.addParticle(new PIXI.Particle({ texture: textures[0], x: at * 2, y: 80, alpha: 0.6 }));
      sparks?.update();
    }
    if (at % 8 === 0) spawn(at);
    for (const shot of state.shots) shot.y += 2;
    if (state.shots.length > 2) {
      const shot = state.shots.shift()!;
      shot.children[1].destroy();
      if (at % 16 === 0) shot.removeFromParent();
      else shot.destroy({ children: true });
    }
  });
  function tick() {
    // As a pointer's handler would, between two updates.
    if (!rewind.paused && state.ticks === 26) hero.y += 7;
    update();
  }
  return { tick, draw: () => (app.render(), app.renderer.canvas ?? app.view), state };
}
