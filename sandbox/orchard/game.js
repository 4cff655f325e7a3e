// A game with no line of tickback in it. Its state is in module variables, a closure and #private fields.
import { Basket, HALF_WIDTH } from './basket.js';

const GRAVITY = 90;
const GROUND = 250;

const pen = /** @type {CanvasRenderingContext2D} */ (document.querySelector('canvas')?.getContext('2d'));
const scoreboard = /** @type {HTMLOutputElement} */ (document.querySelector('output'));
const keys = new Set();
const basket = new Basket();
/** @type {import('./basket.js').Apple[]} */
let apples = [];
let eaten = 0;

function createTree() {
  let ripensIn = 0;
  return (/** @type {number} */ seconds) => {
    if ((ripensIn -= seconds) > 0) return;
    ripensIn = 0.4 + Math.random();
    apples.push({ x: 20 + Math.random() * 520, y: 0, speed: 0, size: 7 + Math.floor(Math.random() * 5) });
  };
}
const growApples = createTree();

/** @param {number} seconds */
function update(seconds) {
  growApples(seconds);
  basket.move(Number(keys.has('ArrowRight')) - Number(keys.has('ArrowLeft')), seconds);
  if (keys.delete('ArrowDown')) eaten += basket.eat();
  for (const apple of apples) {
    apple.speed += GRAVITY * seconds;
    apple.y += apple.speed * seconds;
    if (apple.y > GROUND && Math.abs(apple.x - basket.x) < HALF_WIDTH) basket.add(apple);
  }
  apples = apples.filter(({ y }) => y <= GROUND);
}

function draw() {
  pen.fillStyle = '#221b3d';
  pen.fillRect(0, 0, 560, 280);
  pen.fillStyle = '#ff6b6b';
  for (const { x, y, size } of apples) {
    pen.beginPath();
    pen.arc(x, y, size, 0, 2 * Math.PI);
    pen.fill();
  }
  pen.fillStyle = '#e0a458';
  pen.fillRect(basket.x - HALF_WIDTH, GROUND, 2 * HALF_WIDTH, 20);
  const text = `${basket.count} in the basket, ${eaten} eaten`;
  if (scoreboard.textContent !== text) scoreboard.textContent = text;
}

addEventListener('keydown', ({ code }) => keys.add(code));
addEventListener('keyup', ({ code }) => code !== 'ArrowDown' && keys.delete(code));

let before = performance.now();
requestAnimationFrame(function loop(now) {
  update(Math.max(0, Math.min(0.1, (now - before) / 1000)));
  before = now;
  draw();
  requestAnimationFrame(loop);
});
