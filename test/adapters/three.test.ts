import * as THREE from 'three';
import { createRewind } from 'tickback';
import { trackThree } from 'tickback/adapters/three';

function setUp(options = {}) {
  const rewind = createRewind(options);
  const scene = new THREE.Scene();
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial());
  scene.add(mesh);
  return { rewind, scene, mesh, untrack: trackThree(rewind, 'scene', scene) };
}

test('a seek brings back Euler angles bit for bit, and world matrices that fit them', () => {
  const { rewind, mesh } = setUp();
  mesh.rotation.set(4, 2, -7);
  mesh.position.x = 3;
  rewind.record();
  mesh.quaternion.identity();
  mesh.position.x = 0;
  mesh.updateMatrixWorld();
  rewind.record();
  rewind.seek(0);
  expect(mesh.rotation.toArray()).toEqual([4, 2, -7, 'XYZ']);
  expect(mesh.matrixWorld.elements[12]).toBe(3);
  expect(rewind.history.series('scene.children.0.position.x')).toEqual([3, 0]);
});

test('what drawing writes is not recorded, and a version only rises', () => {
  const { rewind, scene, mesh } = setUp();
  mesh.position.x = 1;
  rewind.record();
  scene.updateMatrixWorld();
  mesh.material.needsUpdate = true;
  mesh.material.addEventListener('dispose', () => {});
  rewind.record();
  expect(rewind.history.diff(0, 1)).toEqual([]);
  rewind.seek(0);
  expect(mesh.material.version).toBeGreaterThan(1);
});

test('an object that has since been frozen in place is put back', () => {
  const { rewind, mesh } = setUp();
  rewind.record();
  mesh.position.x = 5;
  mesh.updateMatrix();
  mesh.matrixAutoUpdate = false;
  rewind.record();
  expect([0, 1].map((frame) => (rewind.seek(frame), mesh.matrixWorld.elements[12]))).toEqual([0, 5]);
});

test('vertices are recorded only where their usage is dynamic', () => {
  const { rewind, mesh } = setUp();
  const { position, normal } = mesh.geometry.attributes as Record<string, THREE.BufferAttribute>;
  position.setUsage(THREE.DynamicDrawUsage);
  rewind.record();
  for (const attribute of [position, normal]) attribute.setX(0, 9);
  rewind.record();
  rewind.seek(0);
  expect([position.getX(0), normal.getX(0)]).toEqual([0.5, 9]);
});

test('with patchGlobals, a spawned object with a mixer of its own replays', () => {
  const { rewind, scene } = setUp({ patchGlobals: true });
  const clip = new THREE.AnimationClip('rise', 1, [new THREE.NumberKeyframeTrack('.position[y]', [0, 1], [0, 4])]);
  const mixers = rewind.track('mixers', [] as THREE.AnimationMixer[]);
  const tick = rewind.loop(() => {
    mixers.push(new THREE.AnimationMixer(scene.add(new THREE.Group()).children.at(-1)!));
    mixers.at(-1)!.clipAction(clip).play();
    if (mixers.length > 2) (mixers.shift()!.getRoot() as THREE.Group).removeFromParent();
    for (const mixer of mixers) mixer.update(0.25);
  });
  for (let ticks = 0; ticks < 6; ticks++) tick();
  expect(rewind.replay()).toEqual({ ok: true, frames: 6 });
  expect(scene.children.map(({ position }) => position.y)).toEqual([0, 2, 1]);
});

test('untracking frees the name', () => {
  const { rewind, scene, untrack } = setUp();
  untrack();
  expect(() => trackThree(rewind, 'scene', scene)).not.toThrow();
});

test('it says what is wrong with its argument', () => {
  for (const wrong of [undefined, {}, new THREE.Vector3()])
    expect(() => trackThree(createRewind(), 'scene', wrong as object)).toThrow(/a Scene, or an object such as/);
  const scene = new THREE.Scene();
  Reflect.deleteProperty(scene.quaternion, '_w');
  expect(() => trackThree(createRewind(), 'scene', scene)).toThrow(/tested version: three 0\.188/);
});
