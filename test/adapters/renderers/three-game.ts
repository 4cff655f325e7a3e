import type * as Three from 'three';
import type { Rewind } from 'tickback';
import { trackThree } from 'tickback/adapters/three';
import { SIZE } from './scenario.js';

declare const THREE: typeof Three;

export function createArm() {
  const geometry = new THREE.BoxGeometry(0.3, 2, 0.3, 1, 4);
  const { position } = geometry.attributes;
  const each = (values: (y: number) => number[]) =>
    Array.from({ length: position.count }, (_, index) => values(position.getY(index))).flat();
  geometry.setAttribute(
    'skinIndex',
    new THREE.Uint16BufferAttribute(
      each((y) => [y > 0 ? 1 : 0, 0, 0, 0]),
      4,
    ),
  );
  geometry.setAttribute(
    'skinWeight',
    new THREE.Float32BufferAttribute(
      each(() => [1, 0, 0, 0]),
      4,
    ),
  );
  const [shoulder, elbow] = [new THREE.Bone(), Object.assign(new THREE.Bone(), { name: 'elbow' })];
  const arm = new THREE.SkinnedMesh(geometry, new THREE.MeshBasicMaterial({ color: 'orange' }));
  arm.add(shoulder.add(elbow)).bind(new THREE.Skeleton([shoulder, elbow]));
  arm.position.x = -3;
  return arm;
}

export function createGame(rewind: Rewind, track = trackThree) {
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(SIZE.width, SIZE.height);
  renderer.shadowMap.enabled = true;
  const scene = new THREE.Scene();
  const camera = new THREE.PerspectiveCamera(60, 4 / 3);
  const sun = new THREE.DirectionalLight('white', 3);
  sun.position.set(1, 2, 5);
  sun.castShadow = true;
  sun.shadow.mapSize.set(64, 64);
  // The first render works out the projection for these.
  Object.assign(sun.shadow.camera, { left: -2, right: 2.5, top: 3, bottom: -3 });

  const texture = new THREE.DataTexture(new Uint8Array([255, 255, 255, 255, 90, 90, 160, 255]), 2, 1);
  Object.assign(texture, { wrapS: THREE.RepeatWrapping, needsUpdate: true });
  const wall = new THREE.Mesh(new THREE.PlaneGeometry(8, 6), new THREE.MeshLambertMaterial({ map: texture }));
  wall.position.z = -1;
  wall.receiveShadow = true;
  const box = new THREE.BoxGeometry(0.6, 0.6, 0.6);
  const cube = new THREE.Mesh(box, new THREE.MeshLambertMaterial());
  cube.castShadow = true;
  const pivot = new THREE.Group().add(cube);
  const swarm = new THREE.InstancedMesh(box, new THREE.MeshBasicMaterial(), 4);
  const flag = new THREE.Mesh(new THREE.PlaneGeometry(), new THREE.MeshBasicMaterial({ color: 'red' }));
  const cloth = (flag.geometry.attributes.position as Three.BufferAttribute).setUsage(THREE.DynamicDrawUsage);
  flag.matrixAutoUpdate = false;
  const arm = createArm();
  // No root reaches it until the first shot.
  const disc = new THREE.CircleGeometry(0.2);
  scene.add(sun, wall, pivot, swarm, flag, arm);

  const mixer = new THREE.AnimationMixer(arm);
  const [wave, bow] = ['z', 'x'].map((axis) => {
    const keys = new THREE.NumberKeyframeTrack(`elbow.rotation[${axis}]`, [0, 0.2, 0.4], [0, 1.5, 0]);
    return new THREE.AnimationClip(axis, -1, [keys]);
  });
  mixer.clipAction(wave).play();

  // Tracked first, and holding three's objects, as a game's own state does.
  const state = rewind.track('game', { ticks: 0, hits: 0, shots: [] as Three.Mesh[], swarm, mixer, renderer });
  track(rewind, 'view', { scene, camera });

  const update = rewind.loop(() => {
    const at = ++state.ticks;
    state.hits += new THREE.Raycaster(new THREE.Vector3(1.5, 0.6, 5), new THREE.Vector3(0, 0, -1)).intersectObject(
      cube,
    ).length;
    camera.position.set(Math.sin(at / 20), 0, 6);
    pivot.rotation.z = at / 9;
    cube.position.x = 1.5;
    cube.rotation.set(at / 7, at / 3, 0);
    cube.material.color.setHSL(at / 60, 1, 0.5);
    cube.visible = at % 11 !== 0;
    texture.offset.x = at / 50;
    flag.matrix.makeTranslation(2.5, at / 40, 0);
    cloth.setY(0, 0.5 + (at % 7) / 5).needsUpdate = true;
    if (at === 15) mixer.clipAction(wave).crossFadeTo(mixer.clipAction(bow).play(), 0.3);
    if (at === 36) mixer.clipAction(bow).crossFadeTo(mixer.clipAction(wave).reset().play(), 0.2);
    if (at === 20) scene.attach(cube);
    if (at === 28) Object.assign(wall.material, { map: null, needsUpdate: true });
    if (at === 30) swarm.removeFromParent();
    if (at === 40) scene.add(swarm);
    if (at < 30 || at > 45) {
      swarm.setMatrixAt(at % 4, new THREE.Matrix4().makeTranslation(rewind.random() * 4 - 2, -2, 0));
      swarm.setColorAt(at % 4, new THREE.Color(rewind.random(), 0.5, 0.2));
      swarm.instanceMatrix.needsUpdate = swarm.instanceColor!.needsUpdate = true;
    }
    if (at % 8 === 0) {
      const shot = new THREE.Mesh(
        at % 16 ? disc : new THREE.CircleGeometry(0.3),
        new THREE.MeshBasicMaterial({ color: at * 99_999 }),
      );
      state.shots.push(shot);
      scene.add(shot);
    }
    for (const shot of state.shots) shot.position.y += 0.1;
    if (state.shots.length > 2) {
      const shot = state.shots.shift()!.removeFromParent();
      shot.geometry.dispose();
      (shot.material as Three.Material).dispose();
    }
    mixer.update(1 / 60);
  });
  const draw = () => (renderer.render(scene, camera), renderer.domElement);
  return { tick: () => void update(), draw, state };
}
