import { createElement as h, useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';

const canvas = Object.assign(document.createElement('canvas'), { width: 240, height: 160 });
const held = new Set();
const listeners = new Set();
let coins = [];
let x = 20;
let score = 0;
let ticks = 0;

/** Only React knows what the HUD shows. */
function Hud() {
  const [caught, setCaught] = useState([]);
  useEffect(() => {
    listeners.add((coin) => setCaught((all) => [...all, coin.id]));
  }, []);
  return [
    h('h3', { key: 'count' }, `${caught.length} coins`),
    caught.slice(-3).map((id) => h('p', { key: id }, `coin ${id}`)),
    caught.length % 2 === 1 && h(Banner, { key: 'banner' }),
  ];
}

function Banner() {
  const [since] = useState(ticks);
  return h('b', null, `odd since ${since}`);
}

function frame() {
  if (held.has('ArrowRight')) x += 1.5;
  if (ticks++ % 6 === 0) coins.push({ id: ticks, x: x + Math.random() * 20, y: 40 });
  for (const coin of coins) {
    if ((coin.y += 8) < 120) continue;
    score += 1;
    for (const listener of listeners) listener(coin);
  }
  coins = coins.filter(({ y }) => y < 120);
  const context = canvas.getContext('2d');
  context.clearRect(0, 0, 240, 160);
  for (const box of [...coins, { x, y: 120 }]) context.fillRect(box.x, box.y, 12, 12);
  context.fillText(score, 4, 12);
  requestAnimationFrame(frame);
}

const hud = Object.assign(document.createElement('div'), { style: 'position: absolute; left: 260px; top: 0' });
document.body.append(canvas, hud);
createRoot(hud).render(h(Hud));
addEventListener('keydown', ({ key }) => held.add(key));
addEventListener('keyup', ({ key }) => held.delete(key));
requestAnimationFrame(frame);
