import * as PIXI from 'pixi.js';
import type { Rewind } from 'tickback';
import { trackPixi } from 'tickback/adapters/pixi';
import { SIZE } from './scenario.js';

export async function createGame(rewind: Rewind, track = trackPixi) {
  const app = new PIXI.Application();
  await app.init({ ...SIZE, autoStart: false, preference: 'webgl', background: '#123' });
  const { stage } = app;
  const textures = ['red', 'lime', 'gold'].map((color, index) =>
    app.renderer.generateTexture(new PIXI.Graphics().rect(0, 0, 10 + index * 4, 12).fill(color)),
  );
  const world = stage.addChild(new PIXI.Container({ isRenderGroup: true }));
  const badge = stage.addChild(new PIXI.Container({ x: 120, y: 90 }));
  const stamp = badge.addChild(new PIXI.Sprite(textures[2]));
  badge.cacheAsTexture(true);
  const hero = world.addChild(new PIXI.Sprite({ texture: textures[0], anchor: 0.5, y: 60 }));
  const spare = world.addChild(new PIXI.Sprite({ texture: textures[1], x: 30, y: 55 }));
  const walker = world.addChild(new PIXI.AnimatedSprite({ textures, autoUpdate: false, animationSpeed: 0.3, y: 100 }));
  const floor = stage.addChild(new PIXI.TilingSprite({ texture: textures[1], width: 60, height: 8, x: 40, y: 110 }));
  const sparks = stage.addChild(new PIXI.ParticleContainer({ texture: textures[0] }));
  const bar = stage.addChild(new PIXI.Graphics());
  const hole = stage.addChild(new PIXI.Graphics().circle(10, 30, 20).fill());
  const label = stage.addChild(new PIXI.Text({ text: '', style: { fontSize: 16, fill: 'white', dropShadow: true } }));
  walker.play();

  // Tracked first, and holding Pixi's objects, as a game's own state does.
  const state = rewind.track('game', { ticks: 0, reach: 0, taps: 0, shots: [] as PIXI.Container[], spare, app });
  track(rewind, 'stage', stage);

  // No root reaches these until the first shot.
  const style = new PIXI.TextStyle({ fontSize: 12, fill: 'cyan' });
  const star = new PIXI.GraphicsContext().star(-8, 0, 5, 6).fill('white');

  function spawn(at: number) {
    const shot = new PIXI.Container({ x: 60 + at, y: 20, isRenderGroup: at === 16 });
    shot.addChild(
      new PIXI.Sprite(textures[at % 3]),
      new PIXI.Graphics().circle(0, 0, 5).fill(rewind.random() * 0xffffff),
      new PIXI.Graphics(star),
      new PIXI.Text({ text: at, style }),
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
    walker.update({ deltaTime: 1 } as PIXI.Ticker);
    label.text = `tick ${at >> 2}`;
    if (at % 10 === 0) label.style.fontSize = 16 + at / 5;
    if (at % 3 === 0)
      bar
        .clear()
        .rect(0, 24, at * 2, 10)
        .fill('tomato')
        .stroke('white');
    if (at === 12) bar.mask = hole;
    if (at === 24) bar.mask = null;
    if (at === 44) label.mask = hole;
    if (at === 18) floor.filters = [new PIXI.AlphaFilter({ alpha: 0.5 })];
    if (at === 30) spare.removeFromParent();
    if (at === 40) world.addChild(spare);
    if (at === 50) spare.texture = textures[2];
    if (at % 7 === 0) {
      stamp.x = at / 5;
      badge.updateCacheTexture();
      sparks.addParticle(new PIXI.Particle({ texture: textures[0], x: at * 2, y: 80, alpha: 0.6 }));
      sparks.update();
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
  return { tick, draw: () => (app.render(), app.canvas), state };
}
