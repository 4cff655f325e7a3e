import type { Rewind } from 'tickback';
import { type PhaserOptions, trackPhaser } from 'tickback/adapters/phaser';
import { SIZE } from './scenario.js';

const PIXEL =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';

export async function createGame(rewind: Rewind, type: number = Phaser.WEBGL, options?: PhaserOptions) {
  // Phaser 3.60 loads nothing from a data: address.
  const pixelAddress = URL.createObjectURL(await (await fetch(PIXEL)).blob());

  class Level extends Phaser.Scene {
    hero!: Phaser.Types.Physics.Arcade.SpriteWithDynamicBody;
    keys!: Phaser.Types.Input.Keyboard.CursorKeys;
    label!: Phaser.GameObjects.Text;
    bar!: Phaser.GameObjects.Graphics;
    score = 0;
    jumps = 0;
    clicked: string[] = [];

    create() {
      if (!this.textures.exists('a')) this.makeAssets();
      this.score = 0;
      const hedge = this.add.tileSprite(100, 100, 400, 20, 'b').setAlpha(0.4);
      const sign = this.add.renderTexture(90, 60, 12, 12).fill(0x00ffff);
      // Phaser 4 paints only when told to.
      sign.render?.();
      this.time.delayedCall(300, () => hedge.setTilePosition(5, 5));
      this.time.delayedCall(800, () => [hedge, sign].forEach((each) => each.destroy()));
      const map = this.make.tilemap({ data: [[0, 0, 0, 0, 0, 0]], tileWidth: 12, tileHeight: 12 });
      map.createLayer(0, map.addTilesetImage('a')!, 20, 4);
      const ground = this.physics.add.staticGroup([this.add.rectangle(100, 115, 400, 10, 0x448844)]);
      this.hero = this.physics.add.sprite(20, 80, 'a').setBounce(0.8).setVelocityX(70).setDepth(1).play('walk');
      this.physics.add.collider(this.hero, ground);
      const coins = this.physics.add.group({ allowGravity: false });
      const sparks = this.add.particles(0, 0, 'b', {
        speed: { min: 40, max: 90 },
        lifespan: 250,
        scale: 0.3,
        emitting: false,
      });
      this.physics.add.overlap(this.hero, coins, (_, touched) => {
        const coin = touched as Phaser.GameObjects.Sprite;
        const popup = this.add.text(coin.x, coin.y, `+${++this.score}`, { fontSize: 12 });
        this.tweens.add({ targets: popup, y: '-=30', duration: 200, onComplete: () => popup.destroy() });
        sparks.explode(4, coin.x, coin.y);
        map.removeTileAt(this.score, 0);
        this.cameras.main.shake(60, 0.02);
        this.registry.inc('coins');
        coin.destroy();
      });
      const addCoin = () =>
        coins.create(this.hero.x + Phaser.Math.RND.between(14, 20), this.hero.y + Phaser.Math.Between(0, 4), 'b');
      this.time.addEvent({ delay: 150, loop: true, callback: addCoin });
      for (const name of ['under', 'over']) {
        const button = this.add.circle(140, 20, 12, 0xff00ff).setScrollFactor(0).setInteractive();
        button.on('pointerdown', () => this.clicked.push(name) && button.setFillStyle(0xffffff));
      }
      this.label = this.add.text(4, 20, '').setScrollFactor(0);
      this.bar = this.add.graphics();
      this.keys = this.input.keyboard!.createCursorKeys();
      this.input.keyboard!.on('keydown-SPACE', () => this.hero.setVelocityY(-100 - ++this.jumps));
      this.input.keyboard!.on('keydown-M', () => this.scene.start('menu'));
      this.input.keyboard!.on('keydown-R', () => this.scene.restart());
      this.cameras.main.startFollow(this.hero, false, 0.1, 0.02, 0, 20).fadeIn(100, 0, 0, 80);
      trackPhaser(rewind, 'level', this, options);
    }

    makeAssets() {
      const pen = this.make.graphics();
      pen.fillStyle(0xff4444).fillRect(0, 0, 12, 12).generateTexture('a', 12, 12);
      pen.clear().fillStyle(0xffdd00).fillCircle(6, 6, 6).generateTexture('b', 12, 12).destroy();
      this.anims.create({ key: 'walk', frames: [{ key: 'a' }, { key: 'b' }], frameRate: 14, repeat: -1 });
    }

    override update(time: number) {
      if (this.keys.left.isDown) this.hero.x -= 2;
      this.label.setText(`${this.score} ${Math.floor(time / 50)}`);
      this.bar.clear().fillStyle(0x4488ff).fillTriangle(0, 40, this.hero.x, 44, 0, 50);
    }
  }

  class Menu extends Phaser.Scene {
    preload() {
      this.load.image('pixel', pixelAddress);
    }

    create() {
      this.tweens.add({ targets: this.add.text(0, 50, 'Menu'), x: 100, duration: 1000 });
      this.add.image(80, 20, 'pixel').setScale(10);
    }
  }

  const level = new Level('level');
  const physics = { default: 'arcade', arcade: { gravity: { x: 0, y: 300 } } };
  return { ...(await boot({ type, physics, scene: [level, new Menu('menu')] })), level };
}

/** Starts a game whose steps come only from `tick`. */
export async function boot(config: Phaser.Types.Core.GameConfig) {
  const game = new Phaser.Game({ ...SIZE, seed: ['1'], banner: false, audio: { noAudio: true }, ...config });
  let time = 0;
  await new Promise<void>((resolve) => (game.config.postBoot = () => resolve()));
  game.loop.stop();
  // Tweens begin at the real time, which would make the first step's length vary.
  for (const { tweens } of game.scene.getScenes()) {
    tweens.setLagSmooth(25, 16);
    tweens.prevTime -= 1000;
    tweens.startTime -= 1000;
  }

  const tick = () => game.step((time += 20), 20);
  function draw() {
    const renderer = game.renderer as Phaser.Renderer.WebGL.WebGLRenderer;
    renderer.preRender();
    game.scene.render(renderer);
    renderer.postRender();
    return game.canvas;
  }
  return { tick, draw, game };
}
