import RAPIER from '@dimforge/rapier3d-compat';
import * as THREE from 'three';
import { createRewind } from 'tickback';
import { trackRapier } from 'tickback/adapters/rapier';
import { trackThree } from 'tickback/adapters/three';
import { mountPanel } from 'tickback/panel';
import { makeRoomForPanel } from '../page/room.js';
import { createScenery } from './scenery.js';
import { type Throw, Tower } from './tower.js';

const TICK_MS = 1000 / 60;
const MAX_TICKS_A_PICTURE = 4;

await RAPIER.init();
const rewind = createRewind();
const scene = createScenery();
const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
const tower = new Tower(scene, world, rewind.random);

trackRapier(rewind, 'physics', world);
trackThree(rewind, 'scene', scene);
rewind.track('tower', tower);
const tick = rewind.loop((throws: Throw[]) => tower.update(throws));
mountPanel(rewind);
makeRoomForPanel();

// The camera is not tracked, so it goes on circling a paused scene.
const camera = new THREE.PerspectiveCamera(38, 16 / 9);
const canvas = document.querySelector('canvas')!;
const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
renderer.shadowMap.enabled = true;

const throws: Throw[] = [];
canvas.addEventListener('pointerdown', ({ offsetX, offsetY }) => {
  const aim = new THREE.Raycaster();
  const spot = new THREE.Vector2((offsetX / canvas.clientWidth) * 2 - 1, 1 - (offsetY / canvas.clientHeight) * 2);
  aim.setFromCamera(spot, camera);
  throws.push({ from: aim.ray.at(6, new THREE.Vector3()), direction: aim.ray.direction });
});

const step = (): void => tick(throws.splice(0));

let ticked: number | undefined;
renderer.setAnimationLoop((now) => {
  // Half a tick in hand keeps the jitter of a 60 Hz display from giving no tick in one picture and two in the next.
  ticked = Math.max(ticked ?? now - TICK_MS * 1.5, now - TICK_MS * MAX_TICKS_A_PICTURE);
  for (; ticked + TICK_MS <= now; ticked += TICK_MS) step();

  const width = Math.max(1, Math.round(canvas.clientWidth * Math.min(devicePixelRatio, 2)));
  if (canvas.width !== width) renderer.setSize(width, Math.round(width / camera.aspect), false);
  camera.position.setFromCylindricalCoords(19, now / 20_000, 7.5);
  camera.lookAt(0, 2, 0);
  renderer.render(scene, camera);
});

// For trying things in the browser's console.
Object.assign(window, { rewind, scene, tower, renderer, step });
