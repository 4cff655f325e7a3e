import { trackPhaser } from 'tickback/adapters/phaser';
import { boot } from './phaser-game.js';
import type { Calls, CreateRandomGame, Dice } from './random-play.js';

type Sprite = Phaser.GameObjects.Sprite;

const TEXTURES = ['a', 'b', 'c'];

function makeAssets(scene: Phaser.Scene) {
  const pen = scene.make.graphics({});
  pen.fillStyle(0xff4444).fillRect(0, 0, 16, 16).fillStyle(0xffffff).fillRect(2, 2, 5, 9).generateTexture('a', 16, 16);
  pen.clear().fillStyle(0xffdd00).fillCircle(8, 8, 8).generateTexture('b', 16, 16);
  pen.clear().fillStyle(0x22aaff).fillTriangle(0, 0, 32, 4, 4, 16).generateTexture('c', 32, 16).destroy();
  scene.anims.create({ key: 'walk', frames: TEXTURES.map((key) => ({ key })), frameRate: 20, repeat: -1 });
  const font = { image: 'c', width: 8, height: 16, chars: '0123', charsPerRow: 4 };
  scene.cache.bitmapFont.add('font', Phaser.GameObjects.RetroFont.Parse(scene, font as never));
}

function createWorld(scene: Phaser.Scene) {
  const map = scene.make.tilemap({ data: [Array(10).fill(0), Array(10).fill(1)], tileWidth: 16, tileHeight: 16 });
  const floor = map.createLayer(0, map.addTilesetImage('c')!, 0, 96)!.setCollision(0);
  const bodies = scene.physics.add.group({ collideWorldBounds: true, bounceY: 0.7 });
  const world = {
    things: [] as Sprite[],
    map,
    bodies,
    pool: scene.add.group({ defaultKey: 'b', maxSize: 3 }),
    box: scene.add.container(10, 10),
    layer: scene.add.layer(),
    blitter: scene.add.blitter(0, 0, 'a'),
    pen: scene.add.graphics(),
    hole: scene.make.graphics({}).fillStyle(0xffffff).fillCircle(80, 60, 45),
    sparks: scene.add.particles(0, 0, 'b', { speed: { min: 20, max: 90 }, lifespan: 150, scale: 0.3, emitting: false }),
    crates: [] as Phaser.Physics.Matter.Image[],
    log: [] as unknown[],
  };
  scene.physics.add.collider(bodies, floor);
  scene.physics.add.overlap(bodies, bodies, () => world.log.push('overlap'));
  scene.matter.world.setBounds(0, 0, 160, 120);
  scene.matter.world.on('collisionstart', ({ pairs }) => world.log.push(pairs.length));
  return world;
}

function callsOn(scene: Phaser.Scene, world: ReturnType<typeof createWorld>): Calls {
  const { add, cameras, tweens, time } = scene;
  const { things, log, crates } = world;
  const at = (dice: Dice) => [10 + dice.below(140), 10 + dice.below(80)] as const;
  const alive = <T extends Phaser.GameObjects.GameObject>(list: T[]) => list.filter((thing) => thing.scene);
  const spawn = (create: (dice: Dice) => unknown) => (dice: Dice) => things.push(create(dice) as Sprite);
  const on = (types: string, call: (thing, dice: Dice) => unknown) => (dice: Dice) => {
    const candidates = alive(things).filter(({ type }) => types === '*' || types.split(' ').includes(type));
    return candidates.length > 0 && call(dice.pick(candidates), dice);
  };
  const onCrate = (call: (crate: Phaser.Physics.Matter.Image, dice: Dice) => unknown) => (dice: Dice) =>
    crates.length > 0 && call(dice.pick(crates), dice);
  const isWebGL = scene.game.renderer.type === Phaser.WEBGL;

  return {
    image: spawn((dice) => add.image(...at(dice), dice.pick(TEXTURES))),
    sprite: spawn((dice) => add.sprite(...at(dice), 'a').play('walk')),
    text: spawn((dice) => add.text(...at(dice), `t${dice.below(99)}`, { resolution: dice.pick([1, 2]) })),
    bitmapText: spawn((dice) => add.bitmapText(...at(dice), 'font', '012')),
    shape: spawn((dice) => add[dice.pick(['rectangle', 'ellipse'])](...at(dice), 20, 12, dice.color())),
    tileSprite: spawn((dice) => add.tileSprite(...at(dice), 40, 20, dice.pick(TEXTURES))),
    nineSlice: spawn((dice) => add.nineslice(...at(dice), 'a', undefined, 30, 24, 4, 4, 4, 4)),
    renderTexture: spawn((dice) => {
      const sign = add.renderTexture(...at(dice), 12, 12).fill(dice.color());
      return sign.render?.() ?? sign;
    }),
    body: spawn((dice) => world.bodies.create(...at(dice), 'b').setVelocityX(dice.between(-60, 60))),
    follower: spawn((dice) => {
      const path = new Phaser.Curves.Path(...at(dice)).lineTo(...at(dice)).circleTo(10);
      return add.follower(path, ...at(dice), 'a').startFollow(400);
    }),

    move: on('*', (thing, dice) => thing.setPosition(...at(dice)).setAngle(dice.below(4) * 30)),
    look: on('*', (thing, dice) => thing.setAlpha(dice.between(0.4, 1)).setScale(dice.pick([0.5, 1, 2]))),
    depth: on('*', (thing, dice) => thing.setDepth(dice.below(4))),
    hide: on('*', (thing) => thing.setVisible(!thing.visible)),
    tint: on('Image Sprite Text', (thing, dice) => thing.setTint(dice.color()).setFlipX(dice.chance())),
    crop: on('Image Text', (thing, dice) => thing.setCrop(0, 0, 4 + dice.below(12), 12)),
    texture: on('Image TileSprite', (thing, dice) => thing.setTexture(dice.pick(TEXTURES))),
    resize: on('TileSprite NineSlice Rectangle', (thing, dice) => thing.setSize(20 + dice.below(30), 20)),
    scroll: on('TileSprite', (thing, dice) => thing.setTilePosition(dice.below(9), 0)),
    setText: on('BitmapText', (thing, dice) => thing.setText(dice.pick(['1', '23', '3210']))),
    style: on('Text', (thing, dice) => thing.setFontSize(10 + dice.below(12)).setStroke('#f00', dice.below(3))),
    animate: on('Sprite', (thing, dice) => thing.anims[dice.pick(['pause', 'resume', 'reverse', 'stop'])]()),
    data: on('*', (thing, dice) => thing.incData('hits', dice.below(5))),
    adopt: on('Image Text Rectangle', (thing) => !thing.parentContainer && world.box.add(thing)),
    toLayer: on('Ellipse BitmapText', (thing) => world.layer.add(thing)),
    mask: on('Image Text Ellipse', (thing, dice) => {
      if (thing.enableFilters && isWebGL) return;
      return dice.chance(0.7) ? thing.setMask(world.hole.createGeometryMask()) : thing.clearMask();
    }),
    effect: on('Image', (thing, dice) => {
      if (!isWebGL) return;
      const effects = thing.postFX ?? thing.enableFilters().filters.internal;
      if (dice.chance(0.3)) return effects.clear();
      const effect = effects.addPixelate(2);
      time.delayedCall(60, () => (effect.amount = 5));
    }),
    destroy: on('*', (thing) => (tweens.killTweensOf(thing), thing.pathTween?.stop(), thing.destroy())),

    tween: on('Image Sprite Rectangle', (targets, dice) =>
      tweens.add({ targets, x: dice.below(160), duration: 150, yoyo: dice.chance(), ease: 'Back', delay: 30 }),
    ),
    chain: (dice) =>
      tweens.chain({
        targets: world.box,
        tweens: [0, 1].map(() => ({ y: dice.below(30), duration: 70 })),
        onComplete: () => log.push('chain'),
      }),
    timer: (dice) => time.addEvent({ delay: 1 + dice.below(120), repeat: 1, callback: () => log.push(time.now) }),
    timeline: (dice) => add.timeline([{ at: dice.below(99), run: () => log.push('timeline') }]).play(),
    timeScale: (dice) => (time.timeScale = tweens.timeScale = dice.pick([0.5, 1, 2])),
    random: () => log.push(Phaser.Math.RND.between(0, 99), Phaser.Math.Between(0, 99)),
    registry: (dice) => scene.registry.inc('gold', dice.below(9)),

    lend: (dice) =>
      world.pool
        .get(...at(dice))
        ?.setActive(true)
        .setVisible(true),
    giveBack: () => world.pool.getFirstAlive() && world.pool.killAndHide(world.pool.getFirstAlive()),
    bob: (dice) => (dice.chance(0.8) ? world.blitter.create(...at(dice)) : world.blitter.clear()),
    draw(dice) {
      if (dice.chance(0.3)) world.pen.clear();
      world.pen.fillStyle(dice.color()).fillPoints([0, 1, 2, 3].map(() => new Phaser.Math.Vector2(...at(dice))));
    },
    explode: (dice) => world.sparks.explode(3, ...at(dice)),
    tile: (dice) => world.map.putTileAt(dice.below(2), dice.below(10), 0),
    dig: (dice) => world.map.removeTileAt(dice.below(10), 0),

    crate: (dice) =>
      crates.length < 6 && crates.push(scene.matter.add.image(...at(dice), 'a', undefined, { restitution: 0.5 })),
    push: onCrate((crate, dice) => crate.setVelocity(dice.between(-4, 4), -2).setAngularVelocity(0.2)),
    tie: onCrate((crate, dice) =>
      scene.matter.add.worldConstraint(crate.body as never, 20, 0.05, { pointA: { x: dice.below(160), y: 20 } }),
    ),
    group: onCrate((crate) => crate.setCollisionGroup(scene.matter.world.nextGroup(true))),
    smash: onCrate((crate) => crates.splice(crates.indexOf(crate), 1)[0].destroy()),

    shake: () => cameras.main.shake(60, 0.02),
    flash: () => cameras.main.flash(40, 80, 0, 0),
    zoom: (dice) => cameras.main.zoomTo(dice.between(0.8, 1.2), 100),
    follow: on('Sprite', (thing, dice) =>
      dice.chance() ? cameras.main.startFollow(thing, false, 0.05, 0.05) : cameras.main.stopFollow().setScroll(0, 0),
    ),
    inset: () => (cameras.cameras[1] ? cameras.remove(cameras.cameras[1]) : cameras.add(110, 0, 50, 40).setZoom(0.3)),
    hud(dice) {
      const { status } = scene.scene.get('hud').sys.settings;
      if (status === Phaser.Scenes.SLEEPING) scene.scene.wake('hud');
      else if (status === Phaser.Scenes.RUNNING) scene.scene[dice.pick(['sleep', 'stop', 'launch'])]('hud');
      else scene.scene.launch('hud');
    },
  };
}

export const randomGameFor =
  (type: 'WEBGL' | 'CANVAS'): CreateRandomGame =>
  async (rewind, act) => {
    class Level extends Phaser.Scene {
      world!: ReturnType<typeof createWorld>;

      create() {
        makeAssets(this);
        this.world = createWorld(this);
        trackPhaser(rewind, 'level', this);
      }

      override update() {
        act();
      }
    }

    class Hud extends Phaser.Scene {
      create() {
        this.tweens.add({ targets: this.add.text(0, 0, 'HUD'), x: 100, duration: 900 });
        this.add.tileSprite(20, 110, 30, 10, 'a');
      }
    }

    // Phaser 3 miscounts a game's viewports if an earlier game on the page has used this camera, and then clips otherwise.
    Object.assign(Phaser.GameObjects.Graphics.TargetCamera, { _customViewport: false });
    const level = new Level({ key: 'level', physics: { arcade: { gravity: { x: 0, y: 400 } }, matter: {} } });
    const { tick, draw, game } = await boot({ type: Phaser[type], scene: [level, new Hud('hud')] });
    const { things, crates, log } = level.world;
    return {
      tick,
      draw,
      calls: callsOn(level, level.world),
      describe: () => [
        [log, level.registry.get('gold'), level.cameras.main.worldView],
        [...things, ...crates].map(
          (thing) => thing.scene && [thing.type, thing.getBounds?.(), thing.data?.get('hits')],
        ),
      ],
      dispose() {
        game.destroy(true);
        tick();
        rewind.dispose();
      },
    };
  };

export const createRandomGame = randomGameFor('WEBGL');
