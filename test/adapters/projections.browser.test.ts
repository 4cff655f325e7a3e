import { boxOfColor, GREEN, PAST, RED, untilPainted } from '../panel/over-canvas.js';
import { useBrowser } from '../support/browser.js';

const browser = useBrowser();

// Each scene has a red box inside a moved parent, in front of a blue backdrop, and a camera that is not at rest.
// `centre` is where the box is in the world.
const THREE = (name) => `
  import * as THREE from '${name}';
  import { trackThree } from 'tickback/adapters/three';
  const renderer = new THREE.WebGLRenderer({ canvas, preserveDrawingBuffer: true });
  const [scene, group, camera] = [new THREE.Scene(), new THREE.Group(), new THREE.PerspectiveCamera(30, 4 / 3)];
  const plane = (color, size) => new THREE.Mesh(new THREE.PlaneGeometry(size, size), new THREE.MeshBasicMaterial({ color }));
  const box = Object.assign(plane('red', 3), { name: 'the box' });
  scene.add(group.add(box), plane('blue', 30).translateZ(-1));
  group.position.set(3, 0, 0);
  box.position.set(0, 2, 0);
  camera.position.set(1, 1, 20);
  trackThree(rewind, 'scene', scene);
  const centre = [3, 2, 0];
  const step = () => (tick(), renderer.render(scene, camera));
  const tick = rewind.loop(() => mark(centre));`;

const PIXI = (name) => `
  import * as PIXI from '${name}';
  import { trackPixi } from 'tickback/adapters/pixi';
  const options = { view: canvas, width: 200, height: 150, resolution: 2, preserveDrawingBuffer: true, autoStart: false };
  const app = PIXI.Application.prototype.init ? new PIXI.Application() : new PIXI.Application(options);
  await app.init?.({ ...options, view: undefined, canvas });
  const sprite = (tint, size) => Object.assign(new PIXI.Sprite(PIXI.Texture.WHITE), { tint, width: size, height: size });
  const [group, box] = [new PIXI.Container(), Object.assign(sprite(0xff0000, 50), { x: 10, y: 50, title: 'the box' })];
  box.anchor.set(0.5);
  app.stage.addChild(sprite(0x0000ff, 300), group);
  group.addChild(box);
  [group.x, app.stage.y] = [100, 20];
  trackPixi(rewind, 'stage', app.stage);
  const tick = rewind.loop(() => mark([110, 50]));
  const step = () => (tick(), app.render());`;

const PHASER = (name) => `
  import * as imported from '${name}';
  import { trackPhaser } from 'tickback/adapters/phaser';
  const Phaser = imported.default ?? imported;
  const scene = await new Promise((resolve) => new Phaser.Game({
    type: Phaser.CANVAS, canvas, width: 400, height: 300, banner: false, audio: { noAudio: true },
    scene: { create() { resolve(this); }, update: () => mark([300, 200]) },
  }));
  scene.add.rectangle(0, 0, 2000, 2000, 0x0000ff);
  scene.add.container(250, 100, [scene.add.rectangle(50, 100, 60, 60, 0xff0000).setName('the box')]);
  scene.cameras.main.setScroll(60, 30).setZoom(1.5);
  trackPhaser(rewind, 'scene', scene, { Phaser });
  const step = () => new Promise(requestAnimationFrame);`;

const BABYLON = `
  import { trackBabylon } from 'tickback/adapters/babylon';
  const B = await new Promise((resolve) => (window.giveEngine = resolve));
  const scene = new B.Scene(new B.Engine(canvas, false, { preserveDrawingBuffer: true, audioEngine: false }));
  new B.FreeCamera('camera', new B.Vector3(1, 1, -14), scene);
  const plane = (name, color, size) => Object.assign(B.CreatePlane(name, { size }), {
    material: Object.assign(new B.StandardMaterial(name), { emissiveColor: color }),
  });
  const box = Object.assign(plane('the box', B.Color3.Red(), 3), { parent: new B.TransformNode('group') });
  [box.parent.position.x, box.position.y, plane('back', B.Color3.Blue(), 30).position.z] = [3, 2, 1];
  await scene.whenReadyAsync();
  trackBabylon(rewind, 'scene', scene);
  scene.onBeforeRenderObservable.add(() => mark([3, 2, 0]));
  const step = () => scene.render();`;

const FIBER = `
  import { createRoot, extend, useFrame } from '@react-three/fiber';
  import { createElement as h } from 'react';
  import * as THREE from 'three';
  import { TrackCanvas } from 'tickback/adapters/react-three-fiber';
  extend(THREE);
  const plane = (color, size, props) => h('mesh', props, h('planeGeometry', { args: [size, size] }), h('meshBasicMaterial', { color, toneMapped: false }));
  const Marker = () => (useFrame(() => mark([2, 1, 0])), null);
  const root = await createRoot(canvas).configure({ gl: { preserveDrawingBuffer: true }, size: { width: 400, height: 300, top: 0, left: 0 } });
  root.render([
    h(TrackCanvas, { key: 1, rewind, name: 'view' }),
    h('group', { key: 2, position: [2, 0, 0] }, h(Marker), plane('red', 2, { name: 'the box', position: [0, 1, 0] })),
    plane('blue', 30, { key: 3, position: [0, 0, -1] }),
  ]);
  const step = () => new Promise(requestAnimationFrame);`;

const pageWith = (scene) => `
  import { createRewind } from 'tickback';
  import { mountPanel } from 'tickback/panel';
  const rewind = createRewind();
  const canvas = document.querySelector('canvas');
  const mark = (at) => rewind.draw('centre', { type: 'point', at, color: '#0f0' });
  ${scene}
  while (rewind.frame < 3) await step();
  rewind.pause();
  mountPanel(rewind);
  window.rewind = rewind;`;

test.each([
  ['three', THREE('three')],
  ['three 0.150', THREE('three-0.150')],
  ['Pixi 8', PIXI('pixi.js')],
  ['Pixi 7', PIXI('pixi-7.4')],
  ['Phaser 4', PHASER('phaser')],
  ['Phaser 3', PHASER('phaser-3.60')],
  ['Babylon.js', BABYLON],
  ['react-three-fiber', FIBER],
])('%s: shapes land on the picture, and a click selects the object under it', async (_, scene) => {
  const body = '<canvas width="400" height="300" style="margin-left: 30px"></canvas>';
  const page = await browser.openScript(pageWith(scene), { body });
  if (scene === BABYLON) {
    await page.addScriptTag({ path: require.resolve('babylonjs') });
    await page.evaluate('giveEngine(BABYLON)');
  }
  await page.getByRole('checkbox', { name: 'centre' }).waitFor();
  const { x, y, left, bottom } = await boxOfColor(page.locator('body > canvas'), RED);
  await untilPainted(page, GREEN, { x, y });

  const selectedName = async () => {
    const path = await page.locator('.details h2').innerText();
    return page.evaluate((at) => ['name', 'title'].flatMap((key) => rewind.history.series(`${at}.${key}`)), path);
  };
  await page.mouse.click(left + 3, bottom - 3);
  await untilPainted(page, PAST, { x, y });
  expect(await selectedName()).toContain('the box');
  const heading = await page.locator('.details h2').innerText();
  await page.mouse.click(left - 20, bottom - 3);
  await page.getByRole('heading', { name: heading, exact: true }).waitFor({ state: 'detached' });
  expect(await selectedName()).not.toContain('the box');
});
