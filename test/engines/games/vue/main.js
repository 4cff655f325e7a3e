import { computed, createApp, h, reactive } from 'vue';

const held = new Set();
const game = reactive({ x: 20, coins: [], caught: [] });
const latest = computed(() => game.caught.slice(-3));
let score = 0;
let ticks = 0;

function frame() {
  if (held.has('ArrowRight')) game.x += 1.5;
  if (ticks++ % 6 === 0) game.coins.push({ id: ticks, x: game.x + Math.random() * 20, y: 40 });
  for (const coin of game.coins) coin.y += 8;
  if (game.coins[0].y >= 120) {
    game.caught.push({ id: game.coins.shift().id });
    score += 1;
  }
  requestAnimationFrame(frame);
}

const box = ({ id, x, y }) => h('b', { key: id, style: `position: absolute; left: ${x}px; top: ${y}px` }, 'O');
const render = () => [
  h('p', `${score} points, from ${latest.value.map(({ id }) => id)}`),
  [...game.coins, { id: 0, x: game.x, y: 120 }].map(box),
];
createApp({ render }).mount(document.body.appendChild(document.createElement('div')));
addEventListener('keydown', ({ key }) => held.add(key));
addEventListener('keyup', ({ key }) => held.delete(key));
requestAnimationFrame(frame);
