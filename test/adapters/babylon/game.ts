// A game that makes random calls of Babylon's API, in its frames and between them. It runs in Node and in a page.
/* eslint-disable @typescript-eslint/no-explicit-any -- Babylon's types take seconds to compile. */
type Any = any;

const MOST_MESHES = 12;

export function createGame(B: Any, engine: Any, without: readonly string[] = []) {
  const { Animation, Color3, Color4, Matrix, MeshBuilder, Quaternion, Vector3 } = B;
  const scene = new B.Scene(engine);
  const state = { frame: 0, events: 0, observers: [] as Any[], seen: [] as unknown[] };
  let random = Math.random;
  const between = (low: number, high: number) => low + random() * (high - low);
  const pick = (list: Any[]) => list[Math.floor(random() * list.length)];
  const point = () => new Vector3(between(-3, 3), between(-2, 2), between(-2, 2));
  const colour = () => new Color3(random(), random(), random());
  const nameOf = (kind: string) => `${kind}${state.frame}.${Math.floor(random() * 1000)}`;
  const count = () => void state.events++;

  const camera = new B.ArcRotateCamera('camera', -1.4, 1.2, 10, Vector3.Zero(), scene);
  new B.HemisphericLight('sky', Vector3.Up(), scene).intensity = 0.5;
  const sun = new B.DirectionalLight('sun', new Vector3(-0.3, -1, 0.4), scene);
  sun.position.y = 8;
  const shadows = new B.ShadowGenerator(64, sun);
  const ground = MeshBuilder.CreateGround('ground', { width: 9, height: 9 });
  ground.position.y = -2.5;
  ground.receiveShadows = true;

  const isProp = (node: Any) => node.metadata?.isProp;
  const props = () => scene.meshes.filter(isProp);
  const sources = () => props().filter((mesh: Any) => !mesh.isAnInstance);
  const boxes = () => sources().filter((mesh: Any) => mesh.metadata.isBox);
  const nodes = () => [...props(), ...scene.transformNodes];
  const materials = () => scene.materials.filter(isProp);
  const on = (list: () => Any[], act: (chosen: Any) => unknown) => () => {
    const chosen = pick(list());
    if (chosen) act(chosen);
  };
  const spawning = (make: () => unknown) => () => props().length < MOST_MESHES && make();

  function place(mesh: Any, isBox = false) {
    mesh.metadata = { isProp: true, isBox, hp: 3 };
    mesh.position = point();
    mesh.onDisposeObservable.add(count);
    return mesh;
  }

  function texture() {
    const pixels = Uint8Array.from({ length: 16 }, (_, index) => (index % 4 === 3 ? 255 : between(60, 255)));
    // With this optimization Babylon draws a texture's first offset a frame late, and a seek draws it at once.
    const settings = { name: nameOf('texture'), optimizeUVAllocation: false };
    return Object.assign(B.RawTexture.CreateRGBATexture(pixels, 2, 2, scene, false), settings);
  }

  function material(Kind = B.StandardMaterial) {
    return Object.assign(new Kind(nameOf('material'), scene), {
      metadata: { isProp: true },
      emissiveColor: colour().scale(0.4),
    });
  }

  function box() {
    const mesh = place(MeshBuilder.CreateBox(nameOf('box'), { size: 1.5, updatable: random() < 0.5 }), true);
    mesh.material = pick(materials()) ?? material();
    shadows.addShadowCaster(mesh);
    return mesh;
  }

  function track(property: string, type: number, values: unknown[]) {
    const animation = new Animation(property, property, 60, type, pick([0, 1, 2]));
    animation.setKeys(values.map((value, index) => ({ frame: index * 8, value })));
    animation.enableBlending = random() < 0.3;
    animation.addEvent(new B.AnimationEvent(5, count));
    if (random() < 0.5) animation.setEasingFunction(new B.SineEase());
    return animation;
  }
  const path = () => track('position', Animation.ANIMATIONTYPE_VECTOR3, [point(), point(), point()]);

  function skinned() {
    const mesh = place(MeshBuilder.CreateBox(nameOf('skinned'), { size: 1.5 }));
    mesh.skeleton = new B.Skeleton(nameOf('skeleton'), 'skeleton', scene);
    const hip = new B.Bone('hip', mesh.skeleton, null, Matrix.Identity());
    const arm = new B.Bone('arm', mesh.skeleton, hip, Matrix.Identity());
    const perVertex = (values: (vertex: number) => number[]) =>
      Array.from({ length: 24 }, (_, at) => values(at)).flat();
    mesh.setVerticesData(
      'matricesIndices',
      perVertex((vertex) => [vertex % 2, 0, 0, 0]),
    );
    mesh.setVerticesData(
      'matricesWeights',
      perVertex(() => [1, 0, 0, 0]),
    );
    scene.beginDirectAnimation(arm, [path()], 0, 16, true);
  }

  function morphing() {
    const mesh = place(MeshBuilder.CreateBox(nameOf('morphing'), { size: 1 }));
    const target = new B.MorphTarget('swollen', 0.2, scene);
    target.setPositions(mesh.getVerticesData('position').map((value: number) => value * 2));
    mesh.morphTargetManager = new B.MorphTargetManager(scene);
    mesh.morphTargetManager.addTarget(target);
    scene.beginDirectAnimation(target, [track('influence', Animation.ANIMATIONTYPE_FLOAT, [0, 1, 0.3])], 0, 16, true);
  }

  function sparks() {
    const system = new B.ParticleSystem(nameOf('sparks'), 12, scene);
    const emitter = random() < 0.5 ? point() : pick(props());
    Object.assign(system, { particleTexture: texture(), emitter: emitter ?? point(), emitRate: 80, minSize: 0.5 });
    Object.assign(system, { minLifeTime: 0.05, maxLifeTime: 0.15, maxEmitPower: 20, gravity: point() });
    if (random() < 0.5) Object.assign(system, { targetStopDuration: 0.06, disposeOnStop: true });
    if (random() < 0.5) system.addColorGradient(0, new Color4(1, 0, 0, 1)).addColorGradient(1, new Color4(0, 1, 0, 1));
    system.start();
    return system;
  }

  const calls: Record<string, () => unknown> = {
    box: spawning(box),
    skinned: spawning(skinned),
    morphing: spawning(morphing),
    lines: spawning(
      () => (place(MeshBuilder.CreateLines(nameOf('lines'), { points: [point(), point()] })).color = colour()),
    ),
    clone: spawning(on(boxes, (mesh) => place(mesh.clone(nameOf('clone'), null, true), true))),
    instance: spawning(on(boxes, (mesh) => mesh.billboardMode || place(mesh.createInstance(nameOf('instance'))))),
    thinInstance: on(boxes, (mesh) => {
      if (mesh.instances.length > 0) return;
      if (!mesh.hasThinInstances) mesh.makeGeometryUnique();
      mesh.metadata.isBox = false;
      mesh.thinInstanceSetBuffer(
        'matrix',
        new Float32Array([...Matrix.Identity().m, ...Matrix.Translation(2, 0, 0).m]),
        16,
        false,
      );
    }),
    moveThinInstance: on(
      () => sources().filter((mesh: Any) => mesh.hasThinInstances),
      (mesh) => mesh.thinInstanceSetMatrixAt(1, Matrix.Translation(...point().asArray())),
    ),
    node: () => scene.transformNodes.length < 3 && place(new B.TransformNode(nameOf('node'))),
    move: on(nodes, (node) => node.position.addInPlace(point().scale(0.2))),
    rotate: on(nodes, (node) => node.rotate(Vector3.Up(), random())),
    quaternion: on(nodes, (node) => (node.rotationQuaternion = Quaternion.FromEulerVector(point()))),
    scale: on(nodes, (node) => (node.scaling.y = between(0.5, 1.5) * pick([1, -1]))),
    lookAt: on(nodes, (node) => node.lookAt(point())),
    pivot: on(nodes, (node) => node.setPivotPoint(point().scale(0.2))),
    billboard: on(props, (mesh) => !mesh.hasInstances && (mesh.billboardMode = pick([0, 7]))),
    freeze: on(nodes, (node) => (node.isWorldMatrixFrozen ? node.unfreezeWorldMatrix() : node.freezeWorldMatrix())),
    parent: on(nodes, (node) => {
      const parent = pick([null, ...nodes().filter((other) => other !== node && !other.isDescendantOf(node))]);
      if (random() < 0.5) node.setParent(parent);
      else node.parent = parent;
    }),
    enable: on(nodes, (node) => node.setEnabled(!node.isEnabled(false))),
    fade: on(sources, (mesh) => (mesh.visibility = pick([1, 0.5]))),
    damage: on(props, (mesh) => mesh.metadata.hp--),
    dispose: on(nodes, (node) => node.dispose()),
    disposeWithMaterial: on(boxes, (mesh) => mesh.dispose(false, true)),
    updateVertices: on(boxes, (mesh) => {
      const positions = mesh.getVerticesData('position', true, true).map((value: number) => value * between(0.8, 1.2));
      if (mesh.isVertexBufferUpdatable('position')) mesh.updateVerticesData('position', positions, true);
      else mesh.setVerticesData('position', positions);
    }),
    newMaterial: on(boxes, (mesh) => materials().length < 5 && (mesh.material = material())),
    pbr: on(
      boxes,
      (mesh) => materials().length < 5 && (mesh.material = Object.assign(material(B.PBRMaterial), { unlit: true })),
    ),
    swapMaterial: on(boxes, (mesh) => (mesh.material = pick(materials()) ?? null)),
    tint: on(materials, (paint) => paint.emissiveColor.copyFrom(colour())),
    alpha: on(materials, (paint) => (paint.alpha = pick([1, 0.6]))),
    wireframe: on(materials, (paint) => (paint.wireframe = !paint.wireframe)),
    texture: on(materials, (paint) => {
      paint.emissiveTexture?.dispose();
      paint.emissiveTexture = random() < 0.8 ? texture() : null;
    }),
    scroll: on(materials, (paint) => paint.emissiveTexture && (paint.emissiveTexture.uOffset += 0.3)),
    disposeMaterial: on(materials, (paint) => paint.dispose(false, true)),
    lamp: () => {
      const lamp = scene.getLightByName('lamp');
      if (lamp) lamp.dispose();
      else new B.PointLight('lamp', point(), scene).diffuse = colour();
    },
    sky: () => (scene.clearColor = colour().toColor4()),
    orbit: () => (camera.inertialAlphaOffset += between(-0.05, 0.05)),
    zoom: () => (camera.fov = between(0.7, 1)),
    animate: on(nodes, (node) =>
      scene.beginDirectAnimation(node, [path()], 0, 16, random() < 0.5, between(0.5, 2), count),
    ),
    blend: on(nodes, (node) => {
      scene.stopAnimation(node);
      for (const weight of [0.3, 0.7]) scene.beginDirectAnimation(node, [path()], 0, 16, true).weight = weight;
    }),
    control: on(
      () => scene.animatables,
      (playing) =>
        pick([() => playing.pause(), () => playing.restart(), () => playing.stop(), () => playing.goToFrame(3)])(),
    ),
    group: on(nodes, (node) => {
      const group = new B.AnimationGroup(nameOf('group'), scene);
      group.addTargetedAnimation(track('scaling.x', Animation.ANIMATIONTYPE_FLOAT, [1, 1.6, 0.7]), node);
      group.onAnimationGroupEndObservable.add(count);
      group.play(random() < 0.5);
    }),
    controlGroup: on(
      () => scene.animationGroups,
      (group) => group[pick(['pause', 'play', 'stop', 'dispose'])](),
    ),
    sparks: () => scene.particleSystems.length < 3 && sparks(),
    controlSparks: on(
      () => scene.particleSystems,
      (system) => system[pick(['stop', 'start', 'reset', 'dispose'])](),
    ),
    observe: () => state.observers.push(scene.onAfterRenderObservable.add(count)),
    observeOnce: () => scene.onBeforeAnimationsObservable.addOnce(count),
    unobserve: () => scene.onAfterRenderObservable.remove(state.observers.shift()),
    collide: on(boxes, (mesh) => {
      const trigger = { trigger: B.ActionManager.OnIntersectionEnterTrigger, parameter: pick(props()) };
      (mesh.actionManager ??= new B.ActionManager(scene)).registerAction(new B.ExecuteCodeAction(trigger, count));
    }),
    ask: on(props, (mesh) => {
      const hit = scene.pickWithRay(new B.Ray(camera.position, mesh.position.subtract(camera.position).normalize()));
      state.seen = [hit.distance, mesh.intersectsMesh(pick(props())), ...mesh.getAbsolutePosition().asArray()];
    }),
  };

  for (const name of without) delete calls[name];
  const used = new Set<string>();
  function callSome(times: number, source: () => number) {
    random = source;
    for (let time = 0; time < times; time++) {
      const name = pick(Object.keys(calls));
      used.add(name);
      calls[name]();
    }
  }

  random = seeded(1);
  for (const make of [box, box, box, skinned, morphing, sparks]) make();
  scene.onBeforeRenderObservable.add(() => {
    state.frame++;
    camera.beta = 1.2 + Math.sin(state.frame / 5) * engine.getDeltaTime() * 0.005;
    callSome(3, Math.random);
  });

  scene.onAfterRenderObservable.add(() => state.frame % 3 === 0 && calls.move());

  /** What the game can read through the public API. */
  function describe() {
    const names = (list: Any[]) => list.map(({ name }) => name).join();
    return JSON.stringify({
      state: [state.frame, state.events, state.seen],
      camera: [camera.alpha, camera.fov, camera.position.asArray()],
      lists: [scene.rootNodes, scene.lights, materials(), shadows.getShadowMap().renderList].map(names),
      nodes: nodes().map((node) => [
        [node.name, node.parent?.name, node.isEnabled(), node.isDisposed(), node.metadata.hp, node.material?.name],
        [node.position, node.rotationQuaternion ?? node.rotation, node.scaling].map((vector) => vector.asArray()),
        node.getVerticesData?.('position')?.slice(0, 6),
        node.skeleton?.bones[1].position.asArray(),
        node.morphTargetManager?.getTarget(0).influence,
      ]),
      materials: materials().map((paint: Any) => [paint.emissiveColor, paint.alpha, paint.emissiveTexture?.uOffset]),
      playing: scene.animatables.map((playing: Any) => [playing.target.name, playing.masterFrame]),
      groups: scene.animationGroups.map((group: Any) => [group.name, group.isPlaying]),
      particles: scene.particleSystems.map((system: Any) =>
        system.particles.map(({ position, color, age }: Any) => [position.asArray(), color, age]),
      ),
    });
  }

  /** As an event handler would, between two frames. */
  const handleEvent = (seed: number) => callSome(1, seeded(seed * 1000 + state.frame));
  return { scene, state, describe, handleEvent, unused: () => Object.keys(calls).filter((name) => !used.has(name)) };
}

export function seeded(seed: number): () => number {
  let count = 0;
  return () => Math.abs(Math.sin(seed * 12.9898 + ++count * 78.233) * 43758.5453) % 1;
}
