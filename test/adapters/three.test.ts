import * as THREE from 'three';
import { createRewind } from 'tickback';
import { trackThree } from 'tickback/adapters/three';

afterEach(() => jest.restoreAllMocks());

function setUp(options = {}, rootOptions?) {
  const rewind = createRewind(options);
  const scene = new THREE.Scene();
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial());
  scene.add(mesh);
  return { rewind, scene, mesh, untrack: trackThree(rewind, 'scene', scene, rootOptions) };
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

test('a matrix is recorded if it is set by hand from before the first frame', () => {
  const { rewind, mesh } = setUp();
  mesh.matrixAutoUpdate = false;
  for (const x of [3, 4]) {
    mesh.matrix.setPosition(x, 0, 0);
    rewind.record();
  }
  rewind.seek(0);
  expect(mesh.matrixWorld.elements[12]).toBe(3);
});

test("three's own hidden state gets no warning, and the game's does", () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  class Orc extends THREE.Mesh {
    #hp = 3;
    hit = () => this.#hp--;
  }
  const { rewind, scene } = setUp();
  scene.add(new THREE.Sprite(), new THREE.Points(), new THREE.ArrowHelper(), new THREE.PointLight(), new Orc());
  rewind.record();
  rewind.seek(0);
  expect(warn.mock.calls.flat().flatMap((text) => text.match(/^- .*/gm))).toEqual([
    expect.stringContaining('(1): Orc.#hp'),
  ]);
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

test("it takes a root's options", () => {
  const afterRestore = jest.fn();
  const { rewind, mesh } = setUp({}, { ignore: ['userData'], afterRestore });
  rewind.record();
  mesh.userData.hp = mesh.position.x = 5;
  rewind.record();
  rewind.seek(0);
  expect([mesh.userData.hp, mesh.position.x, afterRestore.mock.calls.length]).toEqual([5, 0, 1]);
});

test.each([
  [/position attribute of the Mesh "hero"/, (mesh) => mesh.geometry.translate(1, 0, 0)],
  [/pixels of the texture/, (mesh) => (mesh.material.map.needsUpdate = true)],
  [/matrix of the Mesh "hero"/, (mesh) => Object.assign(mesh, { matrixAutoUpdate: false }).matrix.setPosition(1, 0, 0)],
])('a change that is not rewound gets one warning: %s', (warning, change) => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const { rewind, mesh } = setUp();
  mesh.name = 'hero';
  mesh.material.map = new THREE.CanvasTexture({} as HTMLCanvasElement);
  const tick = rewind.loop(() => mesh.position.y++);
  tick();
  rewind.seek(0);
  rewind.resume();
  expect(warn).not.toHaveBeenCalled();

  change(mesh);
  tick();
  for (const frame of [0, 1]) rewind.seek(frame);
  expect(warn.mock.calls).toEqual([[expect.stringMatching(warning)]]);
});

test('a version outside the range is tried with one warning', () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  Object.assign(globalThis, { __THREE__: '149' });
  setUp();
  Reflect.deleteProperty(globalThis, '__THREE__');
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/0\.150 to 0\.188, .* three 0\.149/)]]);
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
  expect(() => trackThree(createRewind(), 'scene', scene)).toThrow(/tested version: three 0\.150 to 0\.188/);
  expect(() => trackThree(createRewind({ enabled: false }), 'scene', scene)).not.toThrow();
});

test('without a window, a later three gets one warning if its objects have a new field', () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const scene = Object.assign(new THREE.Scene(), { score: 0 });
  const random = jest.spyOn(Math, 'random');
  const rewind = createRewind({ seed: 1 });
  trackThree(rewind, 'scene', scene);
  expect([warn.mock.calls, random.mock.calls]).toEqual([[], []]);

  // The constructor sets `renderOrder`, which stands in for the new field.
  Object.defineProperty(THREE.Object3D.prototype, 'renderOrder', {
    configurable: true,
    set(value) {
      this._orderCache = value;
    },
  });
  trackThree(createRewind(), 'scene', scene);
  Reflect.deleteProperty(THREE.Object3D.prototype, 'renderOrder');
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/0\.150 to 0\.188.*object\._orderCache/)]]);
});
