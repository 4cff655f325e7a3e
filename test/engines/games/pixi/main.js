import { gsap } from 'gsap';
import { Application, Graphics, Text } from 'pixi.js';

const app = new Application();
const held = new Set();
let score = 0;
let ticks = 0;

async function drop(player, label) {
  const coin = app.stage.addChild(new Graphics().circle(0, 0, 6).fill(Math.random() * 0xffffff));
  coin.position.set(player.x + Math.random() * 20, 40);
  await gsap.to(coin, { y: player.y, duration: 0.2, ease: 'power1.in' });
  coin.addChild(new Text({ text: '+1', style: { fill: 'white', fontSize: 10 } }));
  gsap.to(coin, { alpha: 0, duration: 0.1 }).then(() => coin.destroy({ children: true }));
  score += 1;
  label.text = score;
}

app.init({ width: 240, height: 160 }).then(() => {
  document.body.append(app.canvas);
  const player = app.stage.addChild(new Graphics().rect(0, 0, 20, 20).fill(0x5ac8ff));
  const label = app.stage.addChild(new Text({ text: '0', style: { fill: 'white', fontSize: 16 } }));
  player.position.set(20, 120);
  addEventListener('keydown', ({ key }) => held.add(key));
  addEventListener('keyup', ({ key }) => held.delete(key));
  app.ticker.add(({ deltaTime }) => {
    if (held.has('ArrowRight')) player.x += 1.5 * deltaTime;
    if (ticks++ % 6 === 0) drop(player, label);
  });
});
