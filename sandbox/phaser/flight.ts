import Phaser from 'phaser';
import { makeArt, ROCK_RADIUS, ROCKS, VIEW } from './art.js';

type Sprite = Phaser.Types.Physics.Arcade.SpriteWithDynamicBody;
type Group = Phaser.Physics.Arcade.Group;

const SPEED = 300;
const SMALLEST_ROCK = 0.5;
const FONT = { fontFamily: 'system-ui, sans-serif', fontStyle: 'bold', fontSize: 20, color: '#fff3e0' };

/** Fly, shoot rocks apart and pick up what they leave. An ordinary Phaser scene. */
export class Flight extends Phaser.Scene {
  score = 0;
  shields = 0;
  ship!: Sprite;
  private rocks!: Group;
  private bolts!: Group;
  private gems!: Group;
  private stars!: Phaser.GameObjects.TileSprite[];
  private sparks!: Phaser.GameObjects.Particles.ParticleEmitter;
  private exhaust!: Phaser.GameObjects.Particles.ParticleEmitter;
  private status!: Phaser.GameObjects.Text;
  private keys!: Phaser.Types.Input.Keyboard.CursorKeys;

  create(): void {
    if (!this.textures.exists('sky')) makeArt(this);
    this.score = 0;
    this.shields = 3;
    this.add.image(0, 0, 'sky').setOrigin(0);
    this.stars = [0.4, 0.9].map((alpha) =>
      this.add
        .tileSprite(0, 0, VIEW.width, VIEW.height, 'stars')
        .setOrigin(0)
        .setAlpha(alpha)
        .setTileScale(0.6 + alpha),
    );
    const fading = { scale: { start: 0.9, end: 0 }, blendMode: 'ADD' };
    this.exhaust = this.add.particles(0, 0, 'spark', { ...fading, lifespan: 260, speedX: -260, tint: 0x4de1e8 });
    const burst = { lifespan: 500, speed: { min: 40, max: 220 }, tint: [0xffd166, 0xff5d8f], emitting: false };
    this.sparks = this.add.particles(0, 0, 'spark', { ...fading, ...burst }).setDepth(1);
    this.ship = this.physics.add
      .sprite(130, VIEW.height / 2, 'ship')
      .setCollideWorldBounds()
      .setBodySize(40, 20);
    this.exhaust.startFollow(this.ship, -24, 0);
    this.status = this.add.text(20, 14, '', FONT).setDepth(2);
    this.keys = this.input.keyboard!.createCursorKeys();

    [this.rocks, this.bolts, this.gems] = [0, 1, 2].map(() => this.physics.add.group());
    this.onTouch(this.bolts, this.rocks, (bolt, rock) => {
      bolt.destroy();
      this.shatter(rock);
    });
    this.onTouch(this.ship, this.rocks, (_, rock) => this.crash(rock));
    this.onTouch(this.ship, this.gems, (_, gem) => this.collect(gem));

    for (const x of [430, 560, 680, 780]) this.addRock(x, Phaser.Math.RND.between(40, VIEW.height - 40), 1);
    const addRock = (): void => this.addRock(VIEW.width + 50, Phaser.Math.RND.between(30, VIEW.height - 30), 1);
    this.time.addEvent({ delay: 750, loop: true, callback: addRock });
    this.time.addEvent({ delay: 260, loop: true, callback: () => this.fire() });
  }

  override update(_: number, delta: number): void {
    this.stars.forEach((layer, depth) => (layer.tilePositionX += delta * (0.02 + depth * 0.05)));
    this.steer();
    this.status.setText(`${'◆'.repeat(this.shields)}${'◇'.repeat(3 - this.shields)}   ${this.score}`);
    for (const group of [this.rocks, this.bolts, this.gems]) {
      for (const sprite of group.getChildren() as Sprite[])
        if (sprite.x < -60 || sprite.x > VIEW.width + 60) sprite.destroy();
    }
  }

  private onTouch(first: Sprite | Group, second: Group, handle: (first: Sprite, second: Sprite) => void): void {
    this.physics.add.overlap(first, second, (one, other) => handle(one as Sprite, other as Sprite));
  }

  private steer(): void {
    const { left, right, up, down } = this.keys;
    const pointer = this.input.activePointer;
    const wish =
      pointer.isDown && pointer.downElement === this.game.canvas
        ? pointer.position
            .clone()
            .subtract(this.ship)
            .scale(1 / 40)
        : new Phaser.Math.Vector2(Number(right.isDown) - Number(left.isDown), Number(down.isDown) - Number(up.isDown));
    const { velocity } = this.ship.body;
    velocity.lerp(wish.limit(1).scale(SPEED), 0.2);
    this.ship.rotation = velocity.y / SPEED / 4;
  }

  private fire(): void {
    if (this.ship.active) (this.bolts.create(this.ship.x + 34, this.ship.y, 'bolt') as Sprite).setVelocityX(620);
  }

  private addRock(x: number, y: number, size: number): void {
    const { RND } = Phaser.Math;
    const rock = this.rocks.create(x, y, RND.pick(ROCKS)) as Sprite;
    rock
      .setScale(size)
      .setCircle(ROCK_RADIUS - 6, 6, 6)
      .setAngularVelocity(RND.between(-80, 80));
    rock.setVelocity(-RND.between(70, 150), RND.between(-25, 25) / size ** 2);
  }

  private shatter(rock: Sprite): void {
    const { x, y, scale } = rock;
    rock.destroy();
    this.sparks.explode(12, x, y);
    this.score += 10;
    if (scale > SMALLEST_ROCK) for (const side of [-18, 18]) this.addRock(x, y + side, scale / 2);
    else (this.gems.create(x, y, 'gem0') as Sprite).setVelocityX(-130).play('spin');
  }

  private collect(gem: Sprite): void {
    const popup = this.add.text(gem.x, gem.y, '+50', { ...FONT, color: '#ffd166' }).setOrigin(0.5);
    this.tweens.add({ targets: popup, y: '-=44', alpha: 0, duration: 700, onComplete: () => popup.destroy() });
    this.score += 50;
    gem.destroy();
  }

  private crash(rock: Sprite): void {
    this.sparks.explode(30, rock.x, rock.y);
    rock.destroy();
    this.cameras.main.shake(220, 0.012);
    this.tweens.add({ targets: this.ship, alpha: { from: 0.2, to: 1 }, duration: 120, repeat: 3 });
    if (this.shields === 0 || --this.shields > 0) return;
    this.ship.disableBody(true, true);
    this.exhaust.stop();
    this.add
      .text(VIEW.width / 2, VIEW.height / 2, 'Rewind, and dodge it', { ...FONT, fontSize: 36 })
      .setOrigin(0.5)
      .setDepth(2);
    this.time.delayedCall(3000, () => this.scene.restart());
  }
}
