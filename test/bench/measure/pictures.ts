// Runs in a page. Plays a moving scene under the page adapter, and then scrubs through its history.
import { realNow } from '../../../lib/base/host.js';
import { attach } from '../../../lib/page/index.js';
import { createContext } from '../../../lib/page/pictures/canvases.js';
import { median } from './statistics.js';

export interface PictureCosts {
  /** Microseconds from the start of the game's callback until its frame is stored: the mean, and the longest after the first. */
  frame: number;
  longest: number;
  seek: number;
  /** The share of the seeks that showed the very pixels of their frame. */
  trueShare: number;
}

type Draw = (frame: number) => void;

const [WIDTH, HEIGHT] = [800, 450];
const SPRITES = 30;
const SEEKS = 20;

function forEachSprite(frame: number, draw: (x: number, y: number) => void): void {
  for (let index = 0; index < SPRITES; index++) draw((index * 97 + frame * 2) % WIDTH, (index * 53 + frame) % HEIGHT);
}

function sprites(canvas: HTMLCanvasElement, drawGround?: (pen: CanvasRenderingContext2D, frame: number) => void): Draw {
  const pen = canvas.getContext('2d')!;
  return (frame) => {
    pen.fillStyle = '#1a1535';
    pen.fillRect(0, 0, WIDTH, HEIGHT);
    drawGround?.(pen, frame);
    pen.fillStyle = '#c9776b';
    forEachSprite(frame, (x, y) => pen.fill(new Path2D(`M${x} ${y}a12 12 0 1 0 0.1 0z`)));
  };
}

function scrolling(canvas: HTMLCanvasElement): Draw {
  const texture = createContext(WIDTH * 2, HEIGHT);
  const noise = texture.createImageData(WIDTH * 2, HEIGHT);
  noise.data.set(noise.data.map((_, index) => (index % 4 === 3 ? 255 : (index * 7919) % 251)));
  texture.putImageData(noise, 0, 0);
  return sprites(canvas, (pen, frame) => pen.drawImage(texture.canvas, -(frame % WIDTH), 0));
}

function webGl(canvas: HTMLCanvasElement): Draw {
  const gl = canvas.getContext('webgl')!;
  gl.enable(gl.SCISSOR_TEST);
  const fill = (red: number, ...box: [number, number, number, number]): void => {
    gl.scissor(...box);
    gl.clearColor(red, 0.1, 0.2, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
  };
  return (frame) => {
    fill(0.1, 0, 0, WIDTH, HEIGHT);
    forEachSprite(frame, (x, y) => fill(0.8, x, y, 24, 24));
  };
}

const SCENES: Record<string, (canvas: HTMLCanvasElement) => Draw> = { sprites, scrolling, webgl: webGl };

const createCanvas = (): HTMLCanvasElement =>
  Object.assign(document.createElement('canvas'), { width: WIDTH, height: HEIGHT });

/** `none` stores no picture. With `hidden`, the game's counter is in a closure, so no frame may be run again. */
export async function measurePictures(scene: string, variant: string, frames: number): Promise<PictureCosts> {
  const canvas = document.body.appendChild(createCanvas());
  const game = { count: 0, draw: SCENES[scene](canvas) };
  const start = new Float64Array(1);
  let hiddenCount = 0;
  function loop(): void {
    game.draw(++game.count);
    requestAnimationFrame(loop);
  }
  function loopWithHiddenState(): void {
    game.draw(++hiddenCount);
    requestAnimationFrame(loopWithHiddenState);
  }
  const { draw } = game;
  game.draw = (frame): void => (start.fill(realNow()), draw(frame));
  const rewind = attach({ game }, { panel: false, ...(variant === 'none' && { maxPictureBytes: 0 }) });
  requestAnimationFrame(variant === 'hidden' ? loopWithHiddenState : loop);

  const times: number[] = [];
  await new Promise<void>((resolve) =>
    rewind.frame$.subscribe(({ frame, cause }) => {
      if (cause !== 'record' || frame < 2) return;
      if (times.push((realNow() - start[0]) * 1000) < frames) return;
      rewind.pause();
      resolve();
    }),
  );
  await new Promise((resolve) => setTimeout(resolve));

  const twin = createCanvas();
  const drawTwin = SCENES[scene](twin);
  const seeks = Array.from({ length: SEEKS }, (_, index) => {
    const frame = 1 + Math.floor((((index * 7) % SEEKS) / SEEKS) * frames);
    const before = realNow();
    rewind.seek(frame);
    const time = (realNow() - before) * 1000;
    drawTwin(frame);
    return { time, isTrue: dataOf(document.querySelector('canvas[data-tickback]') ?? canvas) === dataOf(twin) };
  });
  return {
    frame: times.reduce((sum, time) => sum + time) / times.length,
    longest: Math.max(...times),
    seek: median(seeks.map(({ time }) => time)),
    trueShare: seeks.filter(({ isTrue }) => isTrue).length / SEEKS,
  };
}

function dataOf(canvas: HTMLCanvasElement): string {
  const context = createContext(WIDTH, HEIGHT, true);
  context.drawImage(canvas, 0, 0);
  return context.canvas.toDataURL();
}
