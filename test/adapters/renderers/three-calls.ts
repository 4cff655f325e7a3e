import type * as Three from 'three';
import { trackThree } from 'tickback/adapters/three';
import type { Calls, CreateRandomGame, Dice } from './random-play.js';
import { SIZE } from './scenario.js';
import { createArm } from './three-game.js';

declare const THREE: typeof Three;

type Mesh = Three.Mesh<Three.BufferGeometry, Three.MeshLambertMaterial>;

let renderer: Three.WebGLRenderer;

function createTexture() {
  const pixels = new Uint8Array([255, 255, 255, 255, 90, 90, 160, 255, 200, 40, 40, 255, 20, 200, 20, 255]);
  return Object.assign(new THREE.DataTexture(pixels, 2, 2), { needsUpdate: true });
}

function createWorld() {
  const scene = new THREE.Scene();
  const camera = new THREE.PerspectiveCamera(60, 4 / 3);
  camera.position.z = 7;
  const lights = [new THREE.DirectionalLight('white', 1), new THREE.SpotLight('orange', 1, 0, 0.8, 0, 0)];
  for (const light of lights) {
    light.position.set(1, 2, 6);
    light.castShadow = true;
    light.shadow.mapSize.set(32, 32);
  }
  Object.assign(lights[0].shadow.camera, { left: -3, right: 3 });
  const textures = [createTexture(), createTexture()];
  const wall: Mesh = new THREE.Mesh(new THREE.PlaneGeometry(9, 7), new THREE.MeshLambertMaterial({ map: textures[0] }));
  wall.position.z = -2;
  wall.receiveShadow = true;

  const box = new THREE.BoxGeometry(0.8, 0.8, 0.8);
  const swarm = new THREE.InstancedMesh(box, new THREE.MeshBasicMaterial(), 4);
  const cloth = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshBasicMaterial({ color: 'red' }));
  (cloth.geometry.attributes.position as Three.BufferAttribute).setUsage(THREE.DynamicDrawUsage);
  cloth.position.set(3, 2, 0);
  const blob = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial({ color: 'teal' }));
  blob.geometry.morphAttributes.position = [new THREE.BoxGeometry(3, 0.2).attributes.position];
  blob.updateMorphTargets();
  blob.position.set(0, -3, 0);
  const lod = new THREE.LOD();
  for (const [distance, color] of [[0, 'lime'] as const, [7, 'blue'] as const])
    lod.addLevel(new THREE.Mesh(box, new THREE.MeshBasicMaterial({ color })), distance, 0.1);
  lod.position.set(-2, 2, 0);
  const pixel = 'uniform vec3 tint; void main() { gl_FragColor = vec4(tint, 1.0); }';
  const glow = new THREE.ShaderMaterial({ uniforms: { tint: { value: new THREE.Color() } }, fragmentShader: pixel });
  const lamp = new THREE.Mesh(box, glow);
  lamp.matrixAutoUpdate = false;
  lamp.matrix.makeTranslation(3, -2, 0);
  const arm = createArm();
  scene.add(...lights, wall, swarm, cloth, blob, lod, lamp, arm);

  // BatchedMesh came with r159, and its instances with r166.
  const batch = THREE.BatchedMesh && new THREE.BatchedMesh(8, 100, 200, new THREE.MeshBasicMaterial());
  batch?.addInstance(batch.addGeometry(box));
  if (batch) scene.add(Object.assign(batch, { frustumCulled: false }));

  const mixer = new THREE.AnimationMixer(arm);
  const clips = ['elbow.rotation[z]', 'elbow.rotation[x]', '.position[y]'].map(
    (path) => new THREE.AnimationClip(path, -1, [new THREE.NumberKeyframeTrack(path, [0, 0.2, 0.4], [0, 1.5, 0.3])]),
  );
  mixer.clipAction(clips[0]).play();
  const parts = { scene, camera, lights, textures, wall, box, swarm, cloth, blob, lod, glow, lamp, arm, batch };
  return { ...parts, mixer, clips, things: [] as Three.Object3D[], batched: [] as number[], finished: 0, hit: 0 };
}

function callsOn(world: ReturnType<typeof createWorld>): Calls {
  const { scene, camera, lights, textures, wall, box, swarm, cloth, batch, mixer, clips, things } = world;
  const point = (dice: Dice) => new THREE.Vector3(dice.between(-3, 3), dice.between(-2, 2), dice.between(-1, 1));
  const place = (dice: Dice) => new THREE.Matrix4().setPosition(point(dice));
  const spawn = (dice: Dice, thing: Three.Object3D) => {
    thing.position.copy(point(dice));
    things.push(thing);
    scene.add(thing);
  };
  const onThing = (call: (thing: Mesh, dice: Dice) => unknown) => (dice: Dice) =>
    things.length > 0 && call(dice.pick(things) as Mesh, dice);
  const action = (dice: Dice) => mixer.clipAction(dice.pick(clips));
  const lambert = (dice: Dice) => new THREE.MeshLambertMaterial({ color: dice.color() });
  const basic = (dice: Dice) => new THREE.MeshBasicMaterial({ color: dice.color() });

  return {
    mesh: (dice) => spawn(dice, Object.assign(new THREE.Mesh(box, lambert(dice)), { castShadow: true })),
    disc: (dice) => spawn(dice, new THREE.Mesh(new THREE.CircleGeometry(dice.between(0.3, 1), 6), basic(dice))),
    sprite: (dice) => spawn(dice, new THREE.Sprite(new THREE.SpriteMaterial({ map: dice.pick(textures) }))),
    line(dice) {
      const geometry = new THREE.BufferGeometry().setFromPoints([point(dice), point(dice), point(dice)]);
      spawn(dice, new THREE.Line(geometry, new THREE.LineBasicMaterial({ color: dice.color() })));
    },
    instancedGeometry(dice) {
      const geometry = new THREE.InstancedBufferGeometry();
      geometry.setAttribute('position', new THREE.CircleGeometry(0.5, 3).toNonIndexed().attributes.position);
      geometry.setAttribute('color', new THREE.InstancedBufferAttribute(new Float32Array([1, 1, 0]), 3));
      spawn(dice, new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ vertexColors: true })));
    },
    clone: onThing((thing, dice) => thing.isMesh && spawn(dice, thing.clone(false))),
    move: onThing((thing, dice) => thing.position.lerp(point(dice), 0.5)),
    turn: onThing((thing, dice) => (dice.chance() ? thing.lookAt(point(dice)) : thing.rotateZ(dice.between(0, 7)))),
    scale: onThing((thing, dice) => thing.scale.set(dice.pick([-1, 0.5, 1.5]), dice.between(0.5, 2), 1)),
    hide: onThing((thing) => (thing.visible = !thing.visible)),
    layer: onThing((thing) => thing.layers.toggle(0)),
    order: onThing((thing, dice) => (thing.renderOrder = dice.below(3))),
    reparent: onThing((thing, dice) => dice.pick([scene, world.arm, world.blob])[dice.pick(['add', 'attach'])](thing)),
    remove: onThing((thing) => thing.removeFromParent()),
    dispose: onThing((thing) => {
      things.splice(things.indexOf(thing.removeFromParent()), 1);
      [thing.geometry, thing.material].forEach((each) => each.dispose());
    }),
    color: onThing((thing, dice) => thing.material.color.set(dice.color())),
    opacity: onThing((thing, dice) =>
      Object.assign(thing.material, { transparent: dice.chance(), opacity: 0.5, needsUpdate: true }),
    ),
    wireframe: onThing((thing) => thing.isMesh && (thing.material.wireframe = !thing.material.wireframe)),
    material: onThing((thing, dice) => thing.isMesh && (thing.material = basic(dice) as never)),

    map: (dice) => Object.assign(wall.material, { map: dice.pick([null, ...textures]), needsUpdate: true }),
    scroll: (dice) => dice.pick(textures).offset.set(dice.between(0, 1), dice.between(0, 1)),
    wrap: (dice) =>
      Object.assign(dice.pick(textures), {
        wrapS: dice.pick([THREE.RepeatWrapping, THREE.ClampToEdgeWrapping]),
        magFilter: dice.pick([THREE.NearestFilter, THREE.LinearFilter]),
        needsUpdate: true,
      }),
    paint(dice) {
      const texture = dice.pick(textures);
      texture.image.data![dice.below(4) * 4] = dice.below(256);
      texture.needsUpdate = true;
    },
    freeTexture: (dice) => dice.pick(textures).dispose(),
    uniform: (dice) => world.glow.uniforms.tint.value.set(dice.color()),
    handSetMatrix: (dice) => world.lamp.matrix.copy(place(dice)),
    background: (dice) => (scene.background = dice.chance() ? new THREE.Color(dice.color()) : null),
    fog: (dice) => (scene.fog = dice.chance() ? new THREE.Fog(dice.color(), 5, 14) : null),

    camera: (dice) => camera.position.set(dice.between(-1, 1), 0, dice.between(5, 8)),
    zoom: (dice) => Object.assign(camera, { fov: dice.between(50, 70) }).updateProjectionMatrix(),
    light: (dice) => dice.pick(lights).position.copy(point(dice)).setZ(6),
    aim(dice) {
      const { target } = dice.pick(lights);
      target.position.copy(point(dice));
      if (dice.chance()) target.updateMatrixWorld();
    },
    shadowBounds: (dice) =>
      Object.assign(lights[0].shadow.camera, { top: dice.between(1, 4) }).updateProjectionMatrix(),
    shadowSize(dice) {
      const { shadow } = dice.pick(lights);
      shadow.mapSize.setScalar(dice.pick([16, 32, 64]));
      shadow.map?.dispose();
      shadow.map = null;
    },

    instance(dice) {
      swarm.setMatrixAt(dice.below(4), place(dice));
      swarm.instanceMatrix.needsUpdate = true;
    },
    instanceColor(dice) {
      swarm.count = 4;
      swarm.setColorAt(dice.below(4), new THREE.Color(dice.color()));
      swarm.instanceColor!.needsUpdate = swarm.material.needsUpdate = true;
    },
    instanceCount: (dice) => (swarm.count = dice.below(5)),
    vertex(dice) {
      const { position } = cloth.geometry.attributes;
      position.setXY(dice.below(4), dice.between(-2, 1), dice.between(-2, 1)).needsUpdate = true;
    },
    drawRange: (dice) => cloth.geometry.setDrawRange(0, dice.pick([3, 6])),
    morph: (dice) => (world.blob.morphTargetInfluences![0] = dice.between(0, 1)),
    batchAdd(dice) {
      if (!batch || world.batched.length > 5) return;
      world.batched.push(batch.addInstance(0));
      batch.setMatrixAt(world.batched.at(-1)!, place(dice));
    },
    batchMove: (dice) => batch?.setMatrixAt(dice.pick([0, ...world.batched]), place(dice)),
    batchDelete: () => world.batched.length > 0 && batch.deleteInstance(world.batched.shift()!),

    play: (dice) =>
      action(dice)
        .reset()
        .setLoop(dice.pick([THREE.LoopOnce, THREE.LoopPingPong]), 3)
        .play(),
    stop: (dice) => action(dice).stop(),
    crossFade(dice) {
      const [from, to] = [dice.below(3), 1 + dice.below(2)].map((step, index, [first]) =>
        index ? first + step : step,
      );
      const next = mixer.clipAction(clips[to % 3]).reset();
      mixer.clipAction(clips[from]).crossFadeTo(next.play(), dice.between(0.1, 0.5), dice.chance());
    },
    fade: (dice) => action(dice).play()[dice.pick(['fadeIn', 'fadeOut', 'halt'])](dice.between(0.1, 0.5)),
    uncache: (dice) => mixer.uncacheAction(dice.pick(clips)),
  };
}

export const createRandomGame: CreateRandomGame = (rewind, act) => {
  renderer ??= new THREE.WebGLRenderer();
  renderer.setSize(SIZE.width, SIZE.height);
  renderer.shadowMap.enabled = true;
  // The camera, the mixer and the objects that were removed are held by the game's own root alone.
  const world = rewind.track('game', createWorld());
  const { scene, camera, mixer, things, arm } = world;
  trackThree(rewind, 'scene', scene);
  mixer.addEventListener('finished', () => world.finished++);

  const tick = rewind.loop(() => {
    const caster = new THREE.Raycaster();
    caster.setFromCamera(new THREE.Vector2(0.1, 0.1), camera);
    world.hit = caster.intersectObjects([world.wall, ...things.filter(({ parent }) => parent)])[0]?.distance;
    act();
    mixer.update(1 / 30);
  });
  return {
    tick,
    calls: callsOn(world),
    draw: () => (renderer.render(scene, camera), renderer.domElement),
    describe: () => [
      [world.hit, world.finished, mixer.time, arm.skeleton.bones[1].quaternion],
      things.map((thing) => [thing.type, thing.parent?.type, thing.parent && thing.matrixWorld.elements]),
    ],
    dispose: () => rewind.dispose(),
  };
};
