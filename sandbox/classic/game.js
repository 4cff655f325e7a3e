// Written as small games often are, and with no thought of tickback: state in globals, timers for whatever happens
// later, the wall clock, key handlers that change the game, and drawing mixed in with the update.
/* global document, requestAnimationFrame, AudioContext */

/** @typedef {{ x: number, y: number, size: number, speed: number }} Meteor */

const WIDTH = 640;
const HEIGHT = 360;
const SHIP_Y = HEIGHT - 28;
const RESPAWN_MS = 1200;

var pen = /** @type {CanvasRenderingContext2D} */ (document.querySelector('canvas')?.getContext('2d'));
var ship = { x: WIDTH / 2, isAlive: true };
/** @type {Meteor[]} */
var meteors = [];
/** @type {{ x: number, y: number }[]} */
var shots = [];
/** @type {Record<string, boolean>} */
var keysDown = {};
let score = 0;
let lives = 3;
let isOver = false;
let lastTime = Date.now();
/** @type {ReturnType<typeof setInterval> | undefined} */
let spawner;
/** @type {AudioContext | undefined} */
let speaker;

function startGame() {
  ship = { x: WIDTH / 2, isAlive: true };
  meteors = [];
  shots = [];
  score = 0;
  lives = 3;
  isOver = false;
  lastTime = Date.now();
  spawner = setInterval(dropMeteor, 350);
  requestAnimationFrame(gameLoop);
}

function dropMeteor() {
  const size = 10 + Math.random() * 16;
  meteors.push({ x: Math.random() * WIDTH, y: -size, size, speed: 70 + Math.random() * 90 + score });
}

function gameLoop() {
  const seconds = Math.min(0.1, (Date.now() - lastTime) / 1000);
  lastTime = Date.now();
  pen.fillStyle = '#1a1535';
  pen.fillRect(0, 0, WIDTH, HEIGHT);

  pen.fillStyle = '#ffd166';
  for (const shot of shots) pen.fillRect(shot.x - 1, (shot.y -= 420 * seconds), 3, 10);
  shots = shots.filter((shot) => shot.y > -10);
  meteors = meteors.filter((meteor) => moveMeteor(meteor, seconds));
  if (ship.isAlive) moveShip(seconds);

  pen.fillStyle = '#fff3e0';
  pen.font = '16px monospace';
  pen.fillText(`SCORE ${score}   BEST ${localStorage.meteorsBest ?? 0}   LIVES ${lives}`, 12, 24);
  if (isOver) pen.fillText('GAME OVER', WIDTH / 2 - 44, HEIGHT / 2);
  else requestAnimationFrame(gameLoop);
}

/** @param {number} seconds */
function moveShip(seconds) {
  const direction = Number(keysDown.ArrowRight ?? false) - Number(keysDown.ArrowLeft ?? false);
  ship.x = Math.max(12, Math.min(WIDTH - 12, ship.x + direction * 260 * seconds));
  pen.fillStyle = '#4de1e8';
  pen.beginPath();
  pen.moveTo(ship.x, SHIP_Y - 14);
  pen.lineTo(ship.x + 12, SHIP_Y + 12);
  pen.lineTo(ship.x - 12, SHIP_Y + 12);
  pen.fill();
}

/**
 * @param {Meteor} meteor
 * @param {number} seconds
 * @returns {boolean} Whether it is still in play.
 */
function moveMeteor(meteor, seconds) {
  meteor.y += meteor.speed * seconds;
  pen.fillStyle = '#c9776b';
  pen.beginPath();
  pen.arc(meteor.x, meteor.y, meteor.size, 0, 2 * Math.PI);
  pen.fill();

  const hit = shots.find((shot) => Math.hypot(shot.x - meteor.x, shot.y - meteor.y) < meteor.size + 4);
  if (hit) {
    shots.splice(shots.indexOf(hit), 1);
    score += 10;
    if (score > Number(localStorage.meteorsBest ?? 0)) localStorage.meteorsBest = score;
    return false;
  }
  if (ship.isAlive && Math.hypot(ship.x - meteor.x, SHIP_Y - meteor.y) < meteor.size + 8) crash();
  return meteor.y < HEIGHT + meteor.size;
}

function crash() {
  ship.isAlive = false;
  beep(90);
  setTimeout(function () {
    lives--;
    meteors = [];
    if (lives > 0) ship = { x: WIDTH / 2, isAlive: true };
    else {
      isOver = true;
      clearInterval(spawner);
    }
  }, RESPAWN_MS);
}

/** @param {number} pitch */
function beep(pitch) {
  if (!speaker) return;
  const tone = speaker.createOscillator();
  const volume = speaker.createGain();
  tone.frequency.value = pitch;
  volume.gain.value = 0.05;
  tone.connect(volume).connect(speaker.destination);
  tone.start();
  tone.stop(speaker.currentTime + 0.08);
}

document.onkeydown = function (event) {
  speaker ??= new AudioContext();
  keysDown[event.code] = true;
  if (event.code === 'Enter' && isOver) startGame();
  if (event.code === 'Space' && ship.isAlive && !event.repeat) {
    shots.push({ x: ship.x, y: SHIP_Y - 14 });
    beep(660);
  }
  if (/^(Arrow|Space)/.test(event.code)) event.preventDefault();
};

document.addEventListener('keyup', function (event) {
  keysDown[event.code] = false;
});

startGame();
