// Runs in a page. Each game moves COUNT objects, and replaces one of them each tick.
import Phaser from 'phaser';
import * as PIXI from 'pixi.js';
import * as THREE from 'three';
import { createRewind, type Rewind, type RewindOptions } from 'tickback';
import { trackPhaser } from 'tickback/adapters/phaser';
import { trackPixi } from 'tickback/adapters/pixi';
import { trackThree } from 'tickback/adapters/three';
import { median } from './statistics.js';
import { measureStretches, type StretchFigures } from './stretches.js';

export interface RendererFigures {
  /** Microseconds. */
  tick: number;
  seek: number;
  bytes: number;
}

interface Game {
  update(): void;
  draw(): void;
  /** A number that differs from frame to frame. */
  look(): number;
}

const COUNT = 200;
const SIZE = { width: 64, height: 64 };

function three(rewind: Rewind): Game {
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(SIZE.width, SIZE.height);
  const [scene, camera] = [new THREE.Scene(), new THREE.PerspectiveCamera()];
  const [geometry, material] = [new THREE.BoxGeometry(), new THREE.MeshBasicMaterial()];
  const spawn = (): void => void scene.add(new THREE.Mesh(geometry, material).translateZ(-50));
  for (let index = 0; index < COUNT; index++) spawn();
  trackThree(rewind, 'scene', scene);
  const update = rewind.loop(() => {
    scene.children[0].removeFromParent();
    spawn();
    for (const mesh of scene.children) mesh.rotateY(0.01).position.x += rewind.random() / 10;
  });
  return { update, draw: () => renderer.render(scene, camera), look: () => scene.children[0].position.x };
}

async function pixi(rewind: Rewind): Promise<Game> {
  const app = new PIXI.Application();
  await app.init({ ...SIZE, autoStart: false, preference: 'webgl' });
  const { stage } = app;
  const spawn = (): void => void stage.addChild(new PIXI.Sprite(PIXI.Texture.WHITE));
  for (let index = 0; index < COUNT; index++) spawn();
  trackPixi(rewind, 'stage', stage);
  const update = rewind.loop(() => {
    stage.children[0].destroy();
    spawn();
    for (const sprite of stage.children) {
      sprite.x += rewind.random();
      sprite.rotation += 0.01;
    }
  });
  return { update, draw: () => app.render(), look: () => stage.children[0].x };
}

async function phaser(rewind: Rewind): Promise<Game> {
  const scene = await new Promise<Phaser.Scene>((resolve) => {
    function create(this: Phaser.Scene): void {
      resolve(this);
    }
    const physics = { default: 'arcade' };
    new Phaser.Game({
      ...SIZE,
      type: Phaser.WEBGL,
      banner: false,
      audio: { noAudio: true },
      physics,
      scene: { create },
    });
  });
  const { game } = scene;
  game.loop.stop();
  const sprites = scene.children.list as Phaser.GameObjects.Sprite[];
  const spawn = (): void =>
    void scene.physics.add.sprite(0, 0, '__WHITE').setVelocity(rewind.random() * 20, rewind.random() * 20);
  for (let index = 0; index < COUNT; index++) spawn();
  scene.events.on('update', () => {
    sprites[0].destroy();
    spawn();
  });
  trackPhaser(rewind, 'level', scene, { Phaser });
  let time = 0;
  function draw(): void {
    const renderer = game.renderer as Phaser.Renderer.WebGL.WebGLRenderer;
    renderer.preRender();
    game.scene.render(renderer);
    renderer.postRender();
  }
  return { update: () => game.scene.update((time += 17), 17), draw, look: () => sprites[0].x };
}

const GAMES: Record<string, (rewind: Rewind) => Game | Promise<Game>> = { three, pixi, phaser };

function timed(action: () => void): number {
  const start = performance.now();
  action();
  return (performance.now() - start) * 1000;
}

/** The game is drawn after each tick and each seek, as it would be, but drawing is not timed. */
export async function measureRenderer(engine: string, enabled: boolean, quick: boolean): Promise<RendererFigures> {
  const rewind = createRewind({ enabled, seed: 1 });
  const game = await GAMES[engine](rewind);
  const frames = quick ? 20 : 600;
  const looks = [NaN];
  const ticks = Array.from({ length: frames }, () => {
    const time = timed(game.update);
    game.draw();
    looks.push(game.look());
    return time;
  });
  const tick = median(ticks.slice(frames / 2));
  if (!enabled) return { tick, seek: NaN, bytes: NaN };

  const bytes = rewind.history.bytes / frames;
  const seeks = Array.from({ length: frames / 10 }, (_, visit) => {
    const frame = ((visit * 137 + 9) % frames) + 1;
    const time = timed(() => rewind.seek(frame));
    game.draw();
    if (game.look() !== looks[frame]) throw new Error(`${engine} restored frame ${frame} wrongly.`);
    return time;
  });
  return { tick, seek: median(seeks), bytes };
}

export async function measureRendererStretches(
  engine: string,
  options: RewindOptions,
  stretches: number,
): Promise<StretchFigures> {
  const rewind = createRewind(options);
  return measureStretches(rewind, await GAMES[engine](rewind), stretches);
}
