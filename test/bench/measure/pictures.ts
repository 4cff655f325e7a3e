// Runs in a page. Takes pictures of a moving scene as the page adapter does after each frame.
import { ScreenshotStore } from '../../../lib/page/pictures/screenshot-store.js';
import { CanvasReader, createContext, decode, hookCanvases } from '../../../lib/page/pictures/screenshots.js';
import { median } from './statistics.js';

export interface PictureCosts {
  /** Microseconds to take and store a picture, and to make an image of one again. */
  store: number;
  show: number;
  bytesPerFrame: number;
}

type Draw = (frame: number) => void;

const [WIDTH, HEIGHT] = [800, 450];
const SPRITES = 30;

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

function microseconds(action: () => void): number {
  const start = performance.now();
  action();
  return (performance.now() - start) * 1000;
}

export async function measurePictures(scene: string, frames: number): Promise<PictureCosts> {
  hookCanvases();
  const canvas = Object.assign(document.createElement('canvas'), { width: WIDTH, height: HEIGHT });
  const draw = SCENES[scene](document.body.appendChild(canvas));
  const [canvasReader, store] = [new CanvasReader(), new ScreenshotStore(Infinity)];
  const stores: number[] = [];
  let expected = '';
  for (let frame = 0; frame < frames; frame++) {
    await new Promise(requestAnimationFrame);
    draw(frame);
    stores.push(microseconds(() => store.add({ frame, branch: 0, screenshots: canvasReader.readAll() }, 0)));
    if (frame === frames - 1) expected = dataOf(canvas);
  }
  const show = (frame: number): HTMLCanvasElement => decode(store.find(frame, frame)!.screenshots[0]);
  if (dataOf(show(frames - 1)) !== expected) throw new Error('The stored picture is not what the canvas showed.');
  const shows = stores.map((_, frame) => microseconds(() => show(frame)));
  return { store: median(stores), show: median(shows), bytesPerFrame: store.bytes / frames };
}

function dataOf(canvas: HTMLCanvasElement): string {
  const context = createContext(WIDTH, HEIGHT, true);
  context.drawImage(canvas, 0, 0);
  return context.canvas.toDataURL();
}
