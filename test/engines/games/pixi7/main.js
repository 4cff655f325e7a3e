import { Application, Graphics, Text } from 'pixi-7.4';

const app = new Application({ width: 240, height: 160 });
const player = app.stage.addChild(new Graphics().beginFill(0x5ac8ff).drawRect(0, 0, 20, 20));
const label = app.stage.addChild(new Text('0', { fill: 'white', fontSize: 16 }));
const held = new Set();
const coins = [];
let score = 0;
let ticks = 0;

document.body.append(app.view);
player.position.set(20, 120);
addEventListener('keydown', ({ key }) => held.add(key));
addEventListener('keyup', ({ key }) => held.delete(key));
app.ticker.add((delta) => {
  if (held.has('ArrowRight')) player.x += 1.5 * delta;
  if (ticks++ % 6 === 0) {
    coins.push(app.stage.addChild(new Graphics().beginFill(Math.floor(Math.random() * 0xffffff)).drawCircle(0, 0, 6)));
    coins.at(-1).position.set(player.x + Math.random() * 20, 40);
  }
  for (const coin of coins) coin.y += 8;
  if (coins[0].y < player.y) return;
  coins.shift().destroy();
  score += 1;
  label.text = score;
});
