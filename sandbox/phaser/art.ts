import Phaser from 'phaser';

export const VIEW = { width: 800, height: 450 };
export const ROCK_RADIUS = 44;
export const ROCKS = ['rock0', 'rock1', 'rock2'];

type Pen = CanvasRenderingContext2D;
type Stops = [offset: number, color: string][];

const TURN = Math.PI * 2;

function shaded(gradient: CanvasGradient, stops: Stops): CanvasGradient {
  for (const stop of stops) gradient.addColorStop(...stop);
  return gradient;
}

function disc(pen: Pen, x: number, y: number, radius: number, fill: string | CanvasGradient): void {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.fill();
}

function glow(pen: Pen, x: number, y: number, radius: number, color: string): void {
  const stops: Stops = [
    [0, color],
    [1, `${color.slice(0, 7)}00`],
  ];
  disc(pen, x, y, radius, shaded(pen.createRadialGradient(x, y, 0, x, y, radius), stops));
}

function shape(pen: Pen, path: string, fill: string): void {
  pen.fillStyle = fill;
  pen.fill(new Path2D(path));
}

function drawSky(pen: Pen): void {
  shape(pen, `M0 0H${VIEW.width}V${VIEW.height}H0Z`, '#150f33');
  glow(pen, 160, 420, 420, '#7b2d8e88');
  glow(pen, 560, 40, 380, '#1f6f9e77');
  glow(pen, 640, 330, 130, '#ff9a6b44');
  const day: Stops = [
    [0, '#f7a76c'],
    [0.5, '#a8487a'],
    [1, '#2a1a4d'],
  ];
  disc(pen, 640, 330, 72, shaded(pen.createLinearGradient(590, 275, 690, 385), day));
  Object.assign(pen, { strokeStyle: '#ffd9b066', lineWidth: 7 });
  pen.beginPath();
  pen.ellipse(640, 330, 124, 24, -0.3, -0.95, Math.PI + 0.95);
  pen.stroke();
}

function drawShip(pen: Pen): void {
  shape(pen, 'M4 2 30 16H10Z M4 38 30 24H10Z', '#ff5d8f');
  shape(pen, 'M6 13Q38 6 58 20Q38 34 6 27Z', '#fff3e0');
  shape(pen, 'M6 21H57Q38 34 6 27Z', '#c4b8e0');
  shape(pen, 'M30 14Q42 12 47 19H30Z', '#1fb5d6');
}

function drawRock(pen: Pen, dice: Phaser.Math.RandomDataGenerator): void {
  const corners = Array.from({ length: 11 }, (_, index) => {
    const radius = ROCK_RADIUS * dice.realInRange(0.8, 1);
    return `${Math.cos((index / 11) * TURN) * radius} ${Math.sin((index / 11) * TURN) * radius}`;
  });
  pen.translate(ROCK_RADIUS, ROCK_RADIUS);
  shape(pen, `M${corners.join(' ')}Z`, '#6d6296');
  pen.globalCompositeOperation = 'source-atop';
  disc(pen, -8, -8, ROCK_RADIUS - 6, '#9488bd');
  for (let crater = 0; crater < 5; crater++)
    disc(pen, dice.between(-26, 26), dice.between(-26, 26), dice.between(4, 9), '#5a4f8288');
}

function drawGem(pen: Pen, width: number): void {
  glow(pen, 18, 18, 18, '#ffd16688');
  shape(pen, `M18 6 ${18 + width} 18 18 30 ${18 - width} 18Z`, '#ffb938');
  shape(pen, `M18 6V30L${18 - width} 18Z`, '#fff0b3');
}

/** Draws every texture, and makes the gem's animation. */
export function makeArt(scene: Phaser.Scene): void {
  const dice = new Phaser.Math.RandomDataGenerator(['art']);
  function paint(key: string, width: number, height: number, draw: (pen: Pen) => void): string {
    const texture = scene.textures.createCanvas(key, width, height)!;
    draw(texture.context);
    return texture.refresh().key;
  }

  paint('sky', VIEW.width, VIEW.height, drawSky);
  paint('stars', 512, 512, (pen) => {
    for (let star = 0; star < 70; star++)
      disc(pen, dice.between(2, 510), dice.between(2, 510), dice.realInRange(0.4, 1.3), '#fff3e0');
  });
  paint('ship', 60, 40, drawShip);
  paint('spark', 24, 24, (pen) => glow(pen, 12, 12, 12, '#ffffffff'));
  paint('bolt', 22, 6, (pen) => shape(pen, 'M0 3 18 0Q26 3 18 6Z', '#7df9ff'));
  for (const key of ROCKS) paint(key, ROCK_RADIUS * 2, ROCK_RADIUS * 2, (pen) => drawRock(pen, dice));
  const frames = [10, 7, 3, 7].map((width, at) => ({ key: paint(`gem${at}`, 36, 36, (pen) => drawGem(pen, width)) }));
  scene.anims.create({ key: 'spin', frames, frameRate: 9, repeat: -1 });
}
