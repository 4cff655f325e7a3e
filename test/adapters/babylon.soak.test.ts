import { createRewind } from 'tickback';
import { trackBabylon } from 'tickback/adapters/babylon';
import { compareWithPlainRun, NOTHING_WRONG } from './babylon/scenario.js';

let warn;
beforeEach(() => (warn = jest.spyOn(console, 'warn').mockImplementation()));
afterEach(() => jest.restoreAllMocks());
const warnings = () => warn.mock.calls.map(([message]) => message);

describe.each([
  ['babylonjs', [1, 2]],
  ['babylonjs-7.0', [4, 5]],
])('%s', (name, seeds) => {
  const B = jest.requireActual<Record<string, ReturnType<typeof JSON.parse>>>(name);
  B.Logger.LogLevels = B.Logger.ErrorLogLevel;
  const engine = new B.NullEngine();
  afterAll(() => engine.dispose());

  function setUp(options?, rootOptions?) {
    const scene = new B.Scene(engine);
    scene.useConstantAnimationDeltaTime = true;
    const camera = new B.FreeCamera('camera', new B.Vector3(0, 0, -10), scene);
    const box = B.MeshBuilder.CreateBox('box', { updatable: true }, scene);
    const rewind = createRewind(options);
    const untrack = trackBabylon(rewind, 'scene', scene, rootOptions);
    const play = (frames) => Array.from({ length: frames }, () => scene.render());
    return { scene, camera, box, rewind, untrack, play };
  }

  test('random calls give the state of a run that was never rewound, with no warning', async () => {
    // A NullEngine loads no textures, so particles would never start.
    jest.spyOn(B.ParticleSystem.prototype, 'isReady').mockReturnValue(true);
    const unusedCalls = [];
    for (const seed of seeds) {
      const { wrong, unused } = await compareWithPlainRun({ B, engine, clock: Date }, seed, 30);
      expect({ seed, wrong }).toEqual({ seed, wrong: NOTHING_WRONG });
      unusedCalls.push(unused);
    }
    expect(unusedCalls[0].filter((call) => unusedCalls[1].includes(call))).toEqual([]);
    expect(warnings()).toEqual([]);
  });

  test('a pause calls no observer, and why names the line that moved a mesh', () => {
    const { scene, box, rewind, play } = setUp();
    scene.onBeforeRenderObservable.add(function push() {
      box.position.x++;
    });
    play(5);
    rewind.seek(2);
    play(3);
    expect(box.position.x).toBe(2);
    expect(rewind.why('scene.meshes.0._position._x').stack).toMatch(/at .*push /);
  });

  test('a replay starts the particles in the frame in which their shader became ready', () => {
    const { scene, box, rewind, play } = setUp();
    const isReady = jest.spyOn(B.ParticleSystem.prototype, 'isReady').mockReturnValue(false);
    const system = Object.assign(new B.ParticleSystem('sparks', 50, scene), { emitter: box, emitRate: 300 });
    jest.spyOn(system, 'render').mockReturnValue(0);
    system.start();
    play(3);
    isReady.mockReturnValue(true);
    play(3);
    expect(system.particles.length).toBeGreaterThan(0);
    expect(rewind.replay()).toMatchObject({ ok: true, frames: 6 });
  });

  test('an observer that a seek brings back survives the timer that was to remove it', async () => {
    const { scene, box, rewind, play } = setUp();
    const observer = scene.onBeforeRenderObservable.add(() => box.position.x++);
    play(2);
    scene.onBeforeRenderObservable.remove(observer);
    play(1);
    rewind.seek(1);
    await new Promise((resolve) => setTimeout(resolve));
    rewind.resume();
    play(4);
    expect(box.position.x).toBe(5);
  });

  test("the engine's other classes get no warning, and a game's subclass gets its own", () => {
    const { scene, camera, box, rewind, play } = setUp();
    camera.attachControl();
    new B.ArcRotateCamera('orbit', 1, 1, 5, B.Vector3.Zero(), scene).attachControl();
    new B.FollowCamera('follow', B.Vector3.Zero(), scene, box);
    new B.SpotLight('spot', B.Vector3.Up(), B.Vector3.Down(), 1, 1, scene);
    for (const Kind of [B.PBRMetallicRoughnessMaterial, B.BackgroundMaterial, B.MultiMaterial])
      new Kind('paint', scene);
    box.checkCollisions = true;
    const other = box.clone('other');
    other.position.x = 1.5;
    scene.onBeforeRenderObservable.add(() => box.moveWithCollisions(new B.Vector3(0.3, 0, 0)));
    play(3);
    expect(rewind.replay()).toEqual({ ok: true, frames: 3 });
    expect(warnings()).toEqual([]);

    class Hero extends B.Mesh {
      #lives = 3;
      getClassName() {
        return `Hero ${this.#lives}`;
      }
    }
    rewind.resume();
    new (Hero as typeof B.Mesh)('hero', scene);
    play(1);
    rewind.seek(4);
    expect(warnings()).toEqual([expect.stringContaining('Hero.#lives')]);
  });

  test.each([
    ['The position data of the mesh "box"', ({ box }) => box.geometry.updateVerticesDataDirectly('position', [1], 3)],
    [
      'The render target "mirror"',
      ({ scene }) => new B.MirrorTexture('mirror', 4, scene),
      ({ scene }) => scene.textures[0].dispose(),
    ],
    [
      'The pixels of the texture',
      ({ scene }) => B.RawTexture.CreateRTexture(new Uint8Array(1), 1, 1, scene),
      ({ scene }) => scene.textures[0].update(new Uint8Array([9])),
    ],
    [
      'moves a billboard',
      ({ box }) => {
        box.addLODLevel(1, Object.assign(box.clone('far'), { billboardMode: B.Mesh.BILLBOARDMODE_ALL }));
        box.createInstance('tree');
      },
    ],
    ['The inputs of a NodeMaterial', ({ scene }) => new B.NodeMaterial('nodes', scene)],
    ['Sprites are not rewound', ({ scene }) => new B.SpriteManager('sprites', '', 1, 8, scene)],
    ['Post-processes are not', ({ camera }) => new B.BlackAndWhitePostProcess('grey', 1, camera)],
    ['Layers, such as', ({ scene }) => new B.GlowLayer('glow', scene)],
    ['Layers, such as', ({ scene }) => new B.Layer('sky', null, scene), ({ scene }) => scene.layers[0].dispose()],
    [
      'The GUI is not',
      // The GUI is a package of its own, and needs a canvas. This is what its CreateFullscreenUI adds to a scene.
      ({ scene }) => {
        const texture = B.RawTexture.CreateRTexture(new Uint8Array(1), 1, 1, scene);
        texture.getClassName = () => 'AdvancedDynamicTexture';
        new B.Layer('menu', null, scene).texture = texture;
      },
      ({ scene }) => scene.textures[0].update(new Uint8Array([9])),
    ],
    [
      'The shadow settings of the light "sun"',
      ({ scene }) => new B.ShadowGenerator(4, new B.DirectionalLight('sun', B.Vector3.Down(), scene)),
      ({ scene }) => scene.lights[0].getShadowGenerator().setDarkness(0.5),
      ({ scene }) => scene.lights[0].getShadowGenerator().setDarkness(0),
    ],
    [
      'The sampling settings of the texture',
      ({ scene }) => new B.Texture('wall.png', scene),
      ({ scene }) => scene.textures[0].updateSamplingMode(B.Texture.NEAREST_SAMPLINGMODE),
    ],
    ['The physics engine', ({ scene }) => (scene.getPhysicsEngine = () => ({}))],
  ])('a seek says what it cannot restore: %s', (message, ...steps) => {
    const game = setUp();
    for (const step of steps) {
      step(game);
      game.play(1);
    }
    expect(warnings()).toEqual([]);
    game.rewind.seek(1);
    expect(warnings()).toEqual([expect.stringContaining(message)]);
  });

  test("it takes a root's options", () => {
    const { box, rewind, play } = setUp({}, { ignore: ['score'] });
    box.metadata = { score: 0, hp: 3 };
    play(1);
    Object.assign(box.metadata, { score: 5, hp: 2 });
    play(1);
    rewind.seek(1);
    expect(box.metadata).toEqual({ score: 5, hp: 3 });
  });

  test.each([
    ['untracking', {}, ({ untrack }) => [untrack(), untrack()]],
    ['disposing of the rewind', {}, ({ rewind, untrack }) => [rewind.dispose(), untrack()]],
    ['enabled: false', { enabled: false }, () => undefined],
  ])('%s leaves the scene its own render', (_, options, end) => {
    const game = setUp(options);
    game.play(1);
    end(game);
    expect(game.scene.render).toBe(B.Scene.prototype.render);
  });

  test('it refuses what it cannot drive, and warns of an untested version', () => {
    const { scene, rewind } = setUp();
    const other = () => new B.Scene(engine);
    expect(() => trackBabylon(createRewind(), 'scene', engine)).toThrow('Pass a Scene');
    expect(() => trackBabylon(rewind, 'menu', other())).toThrow('one Babylon.js scene at a time');
    expect(() => trackBabylon(createRewind(), 'scene', scene)).toThrow('one Babylon.js scene at a time');
    const changed = Object.assign(other(), { _renderForCamera: undefined });
    expect(() => trackBabylon(createRewind(), 'scene', changed)).toThrow(/_renderForCamera.*7\.0 to 9\.39/);
    Object.defineProperty(B.NullEngine, 'Version', { value: '6.49.0', configurable: true });
    trackBabylon(createRewind(), 'scene', other());
    delete B.NullEngine.Version;
    expect(warnings()).toEqual([expect.stringContaining('Babylon.js 6.49.0')]);
  });
});
