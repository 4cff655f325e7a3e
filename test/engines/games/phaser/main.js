import * as Phaser from 'phaser';

let score = 0;

class Play extends Phaser.Scene {
  #caught = 0;

  create() {
    const label = this.add.text(4, 4, '0');
    const coins = this.physics.add.group();
    this.player = this.physics.add.existing(this.add.rectangle(30, 130, 24, 24, 0x5ac8ff));
    this.cursors = this.input.keyboard.createCursorKeys();
    const drop = () => {
      const coin = this.add.circle(this.player.x + Phaser.Math.RND.between(-10, 10), 60, 6, 0xffd700);
      coins.add(coin);
      coin.body.setVelocityY(200 + Phaser.Math.Between(0, 40));
      this.tweens.add({ targets: coin, alpha: 0.3, duration: 300 });
    };
    this.time.addEvent({ delay: 100, loop: true, callback: drop });
    this.physics.add.overlap(this.player, coins, (_, coin) => {
      coin.destroy();
      score += 1;
      label.setText(`${score} ${++this.#caught}`);
    });
  }

  update() {
    this.player.body.setVelocityX(this.cursors.right.isDown ? 90 : 0);
  }
}

new Phaser.Game({ width: 240, height: 160, banner: false, physics: { default: 'arcade' }, scene: Play });
