import { act, advance, createRoot, extend, useFrame, useStore } from '@react-three/fiber';
import { createContext, createElement as h, StrictMode, useContext, useMemo, useRef, useState } from 'react';
import * as THREE from 'three';
import { createRewind } from 'tickback';
import { TrackCanvas } from 'tickback/adapters/react-three-fiber';

extend({ Mesh: THREE.Mesh, BoxGeometry: THREE.BoxGeometry, MeshBasicMaterial: THREE.MeshBasicMaterial });
const requestAnimationFrame = jest.fn();
Object.assign(globalThis, { IS_REACT_ACT_ENVIRONMENT: true, requestAnimationFrame });

const STEP = 0.25;
const SIZE = { width: 40, height: 20, top: 0, left: 0 };
const roots = [];
let warn;
beforeEach(() => (warn = jest.spyOn(console, 'warn').mockImplementation()));
afterEach(async () => {
  for (const root of roots.splice(0)) await act(async () => root.unmount());
  jest.restoreAllMocks();
});
const warnings = () => warn.mock.calls.map(([text]) => String(text)).filter((text) => text.startsWith('tickback'));

/** It keeps state in each of the ways that a component can. */
function Ball({ gravity = 1 }) {
  const mesh = useRef<THREE.Mesh>(null);
  const speed = useRef(0);
  const drift = useMemo(() => new THREE.Vector3(), []);
  const [spin] = useState(() => ({ angle: 0 }));
  useFrame(function fall({ clock, pointer, size }, delta) {
    speed.current -= gravity * delta;
    drift.x += pointer.x / size.width;
    spin.angle += delta;
    mesh.current.position.y += speed.current;
    mesh.current.position.x = drift.x;
    mesh.current.position.z = clock.getElapsedTime();
    mesh.current.rotation.z = spin.angle;
  });
  return h('mesh', { ref: mesh, name: 'ball' }, h('boxGeometry'), h('meshBasicMaterial'));
}

/** The renderer draws the scene as text. */
async function mount(children, { enabled = true, options = undefined, frameloop = 'never' } = {}) {
  const rewind = createRewind({ enabled });
  const drawn = [];
  const describe = ({ name, position, rotation }) => `${name} ${position.toArray()} ${rotation.z}`;
  const gl = {
    render: (scene) => drawn.push(scene.children.map(describe).join(' | ')),
    setSize() {},
    setPixelRatio() {},
  };
  const root = createRoot({} as HTMLCanvasElement);
  roots.push(root);
  await root.configure({ gl, frameloop, size: SIZE } as never);
  let store;
  const show = (...shown) =>
    act(
      async () =>
        void (store = root.render(h(StrictMode, null, h(TrackCanvas, { rewind, name: 'view', options }), ...shown))),
    );
  await show(...children);

  let timestamp = 0;
  function play(frames) {
    return Array.from({ length: frames }, () => {
      store.getState().pointer.x = Math.sin(rewind.frame < 0 ? 0 : rewind.frame);
      advance((timestamp += STEP), false, store.getState());
      return drawn.at(-1);
    });
  }
  return { rewind, drawn, play, show, canvas: () => store.getState() };
}

test('a pause stops the callbacks and keeps drawing, a seek shows the frame, and a resume goes the same way', async () => {
  const { rewind, drawn, play, canvas } = await mount([h(Ball)]);
  const pictures = play(10);
  expect(new Set(pictures).size).toBe(10);

  rewind.pause();
  expect(play(2)).toEqual([pictures[9], pictures[9]]);
  expect(drawn).toHaveLength(12);
  for (const frame of [7, 1, 4]) {
    rewind.seek(frame);
    expect(canvas().clock.elapsedTime).toBe(frame * STEP);
    expect(play(1)).toEqual([pictures[frame - 1]]);
  }
  rewind.resume();
  expect(play(6)).toEqual(pictures.slice(4));
  expect(warnings()).toEqual([]);
});

test("an object that a callback's component gets as a prop or from a context is rewound", async () => {
  const Level = createContext(undefined);
  const [score, level] = [{ current: 0 }, { seconds: 0 }];
  function Counter({ points }) {
    const timer = useContext(Level);
    return useFrame((_, delta) => void [points.current++, (timer.seconds += delta)]);
  }
  const { rewind, play } = await mount([h(Level, { value: level }, h(Counter, { points: score }))]);
  play(5);
  rewind.seek(2);
  expect([score.current, level.seconds]).toEqual([2, 2 * STEP]);
});

test('the callbacks run once each, in their order, and as they do with recording off', async () => {
  async function run(enabled) {
    const calls = [];
    function Logger({ priority }) {
      return useFrame(({ clock }, delta) => void calls.push([priority, clock.elapsedTime, delta]), priority);
    }
    const { play } = await mount(
      [0, 1, -1].map((priority) => h(Logger, { priority })),
      { enabled },
    );
    play(3);
    return calls;
  }
  const calls = await run(true);
  expect(calls.map(([priority]) => priority).join()).toBe('-1,0,1,-1,0,1,-1,0,1');
  expect(calls).toEqual(await run(false));
});

test('on the real clock, time stops in a pause and goes on from the frame shown', async () => {
  let now = 0;
  jest.spyOn(performance, 'now').mockImplementation(() => now);
  const { rewind, play, canvas } = await mount([h(Ball)], { frameloop: 'always' });
  const playFor = (frames) => Array.from({ length: frames }, () => ((now += STEP * 1000), play(1))).flat();
  const pictures = playFor(6);
  rewind.seek(2);
  playFor(5);
  expect(canvas().clock.elapsedTime).toBe(rewind.history.series('viewEngine.elapsedTime')[2]);
  rewind.resume();
  expect(playFor(4)).toEqual(pictures.slice(2));
  now += 9000;
  expect(rewind.replay()).toEqual({ ok: true, frames: 6 });
});

test('a replay is exact across new props, a resize, a mount and an unmount, and why names the callback', async () => {
  const { rewind, play, show, canvas } = await mount([h(Ball)]);
  const pictures = play(3);
  await show(h(Ball, { gravity: 3 }));
  pictures.push(...play(2));
  await act(async () => canvas().setSize(90, 30));
  await show(h(Ball, { gravity: 3 }), h(Ball));
  pictures.push(...play(2));
  await show(null, h(Ball));
  pictures.push(...play(2));

  expect(rewind.replay()).toEqual({ ok: true, frames: 9 });
  expect(rewind.why('view.scene.children.0.position.y', 4).stack).toMatch(/^\s*at .*fall /);
  for (const frame of [2, 9, 6, 5, 8]) {
    rewind.seek(frame);
    expect(play(1)).toEqual([pictures[frame - 1]]);
  }
  expect(warnings()).toEqual([]);
});

test('a resume fits a restored camera to the canvas as it is now', async () => {
  const { rewind, play, canvas } = await mount([h(Ball)]);
  play(2);
  await act(async () => canvas().setSize(90, 30));
  play(2);
  rewind.seek(1);
  rewind.resume();
  play(1);
  expect(canvas().camera.aspect).toBe(3);
});

describe('what React does not follow', () => {
  const controls = { setLevel: undefined };
  function Levels() {
    const [level, setLevel] = useState(1);
    controls.setLevel = setLevel;
    return level > 1 ? h('mesh', { name: 'boss' }) : null;
  }

  test('is said at a resume from before it', async () => {
    const { rewind, play, show } = await mount([h(Levels), h(Ball)]);
    play(3);
    await act(async () => controls.setLevel(2));
    await show(h(Levels));
    play(3);
    rewind.seek(2);
    play(1);
    expect(warnings()).toEqual([]);
    rewind.resume();
    play(2);
    const changes = 'changed the state or props of <Levels>, mounted <mesh> in <Levels>, unmounted <Ball>';
    expect(warnings()).toEqual([expect.stringContaining(`since frame 2 it has ${changes}`)]);
  });

  test('is not said at a resume from after it, or from the last frame', async () => {
    const { rewind, play } = await mount([h(Levels)]);
    play(2);
    await act(async () => controls.setLevel(2));
    rewind.seek(1);
    rewind.seek(2);
    rewind.resume();
    expect(play(3)[0]).toContain('boss');
    rewind.seek(4);
    rewind.resume();
    play(1);
    expect(warnings()).toEqual([]);
  });

  test('is said when it changes the frame that is shown', async () => {
    const { rewind, play } = await mount([h(Levels)]);
    play(3);
    rewind.seek(1);
    await act(async () => controls.setLevel(2));
    play(2);
    expect(warnings()).toEqual([expect.stringContaining('mounted <mesh> in <Levels> in this pause')]);
  });
});

test('a callback that takes over the drawing runs in a pause, which is said once', async () => {
  const Composer = () => useFrame(({ gl, scene, camera }) => gl.render(scene, camera), 1);
  const { rewind, drawn, play } = await mount([h(Ball), h(Composer)]);
  const pictures = play(3);
  rewind.seek(2);
  expect(play(2)).toEqual([pictures[1], pictures[1]]);
  expect(drawn).toHaveLength(5);
  expect(warnings()).toEqual([expect.stringContaining('runs in a pause too')]);
});

test('it refuses a second <TrackCanvas>, and one with no rewind', async () => {
  jest.spyOn(console, 'error').mockImplementation();
  const second = h(TrackCanvas, { rewind: createRewind(), name: 'other' });
  await expect(mount([second])).rejects.toThrow('Mount only one <TrackCanvas>');
  await expect(mount([h(TrackCanvas)])).rejects.toThrow('needs the prop "rewind"');
});

test('a seek asks for a frame of a canvas that draws on demand', async () => {
  const { rewind, play, canvas } = await mount([h(Ball)], { frameloop: 'demand' });
  play(3);
  canvas().internal.frames = 0;
  rewind.seek(1);
  expect(canvas().internal.frames).toBe(1);
});

test("it takes a root's options, and gives the callbacks back when the rewind is disposed of", async () => {
  const { rewind, play, canvas } = await mount([h(Ball)], { options: { ignore: ['y'] } });
  play(3);
  const { position } = canvas().scene.children[0];
  const { y } = position;
  rewind.seek(1);
  expect([position.y, position.z]).toEqual([y, STEP]);
  rewind.dispose();
  play(1);
  expect(position.y).toBeLessThan(y);
});

test('a later version gets one warning if its loop keeps something new', async () => {
  function AddScheduler() {
    Object.assign(useStore().getState().internal, { scheduler: {} });
    return null;
  }
  await mount([h(AddScheduler)]);
  expect(warnings()).toEqual([expect.stringMatching(/react-three-fiber 9\.8.*internal\.scheduler/)]);
});
