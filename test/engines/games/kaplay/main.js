import kaplay from 'kaplay';

const k = kaplay({ width: 240, height: 160, background: [20, 20, 40], global: false, pixelDensity: 1 });
let score = 0;

k.scene('play', () => {
  k.setGravity(600);
  const label = k.add([k.text('0', { size: 16 }), k.pos(4, 4)]);
  const player = k.add([k.rect(20, 20), k.pos(20, 100), k.area(), k.body(), k.color(90, 200, 255)]);
  k.add([k.rect(240, 10), k.pos(0, 150), k.area(), k.body({ isStatic: true })]);
  k.onKeyDown('right', () => player.move(90, 0));
  k.loop(0.1, () => {
    const coin = k.add([k.circle(5), k.pos(player.pos.x + k.rand(0, 20), 70), k.area(), k.move(k.DOWN, 200), 'coin']);
    k.tween(k.YELLOW, k.RED, 0.3, (color) => coin.use(k.color(color)));
  });
  player.onCollide('coin', (coin) => {
    k.destroy(coin);
    score += 1;
    label.text = `${score}`;
  });
});
k.go('play');
