// Games with no line of tickback's in them, under `tickback/register`. Each exports `step`, and `look` for all its state.
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runNode } from '../node/programs.js';
import { CHECKOUT } from '../support/processes.js';
import { useProject } from '../support/project.js';

const STORE_STEP = `
  const born = { hp: ++state.ticks, bag: [] };
  state.foes.push(born);
  if (state.ticks % 3 === 0) state.foes.shift();
  for (const foe of state.foes) foe.bag.push(foe.hp--);
  state.seen.set(state.ticks % 4, state.foes[0]);
  if (state.ticks % 2) state.bonus = state.ticks; else delete state.bonus;
  state.score += 1;`;
const START = '{ score: 0, ticks: 0, foes: [], seen: new Map() }';
const TOTAL = 'state.foes.reduce((sum, foe) => sum + foe.hp, state.bonus ?? 0)';
const CONTENTS = 'state.score, state.foes, [...state.seen], Object.keys(state)';

const GAMES = {
  vue: `import { computed, reactive, readonly, ref, watch } from 'vue';
    export const state = reactive(${START}), view = readonly(state), heard = ref(0), total = computed(() => ${TOTAL});
    if (!process.argv[3]) watch(total, (now, before) => (heard.value += now * before), { flush: 'sync' });
    export function step() { ${STORE_STEP} }
    export const look = () => [${CONTENTS}, total.value, heard.value, view.foes[0]];`,
  mobx: `import { computed, configure, makeAutoObservable, observable, reaction } from 'mobx';
    configure({ enforceActions: 'never' });
    class Purse { coins = 0; constructor() { makeAutoObservable(this); } get double() { return this.coins * 2; } }
    export const state = observable(${START}), purse = new Purse(), total = computed(() => ${TOTAL});
    if (!process.argv[3]) reaction(() => total.get(), (now, before) => (purse.coins += now * before));
    export function step() { ${STORE_STEP} }
    export const look = () => [${CONTENTS}, total.get(), purse.double];`,
  valtio: `import { proxy, snapshot, subscribe } from 'valtio/vanilla';
    import { proxyMap } from 'valtio/vanilla/utils';
    export const state = proxy({ ...${START}, seen: proxyMap() });
    let heard = 0;
    if (!process.argv[3]) subscribe(state, () => heard++, true);
    export function step() { ${STORE_STEP} }
    export const look = () => [${CONTENTS}, snapshot(state).foes, heard];`,
  immer: `import { enableMapSet, produce } from 'immer';
    enableMapSet();
    let state = ${START};
    export function step() { state = produce(state, (state) => { ${STORE_STEP} }); }
    export const look = () => [${CONTENTS}];`,
  zustand: `import { createStore } from 'zustand/vanilla';
    import { legacy_createStore } from 'redux';
    const state = { score: 0 }, counts = createStore(() => ({ n: 1 })), log = legacy_createStore((all = [], { n }) => [...all, n]);
    counts.subscribe(({ n }) => log.dispatch({ type: 'add', n }));
    export function step() {
      counts.setState(({ n }) => ({ n: n * 2 }));
      state.score += 1; }
    export const look = () => [state, counts.getState(), log.getState()];`,
  rxjs: `import { BehaviorSubject, map } from 'rxjs';
    const state = { score: 0 }, level = new BehaviorSubject(1), heard = [];
    export function step() {
      if (state.score % 4 === 0) level.pipe(map((n) => n * 2)).subscribe((n) => heard.push(n));
      level.next(level.value + 1);
      state.score += 1; }
    export const look = () => [state, level.value, heard];`,
  bitecs: `import { addComponent, addEntity, createWorld, query, removeEntity } from 'bitecs';
    const state = { score: 0 }, world = createWorld(), Position = { x: new Float32Array(99) };
    export function step() {
      addComponent(world, addEntity(world), Position);
      for (const id of query(world, [Position])) Position.x[id] += id;
      if (state.score % 3 === 2) removeEntity(world, query(world, [Position])[0]);
      state.score += 1; }
    export const look = () => [state, Array.from(query(world, [Position]), (id) => [id, Position.x[id]])];`,
  planck: `import { Box, Edge, World } from 'planck';
    const state = { score: 0 }, world = new World({ x: 0, y: -10 }), crates = [];
    world.createBody().createFixture(new Edge({ x: -9, y: 0 }, { x: 9, y: 0 }));
    export function step() {
      crates.push(world.createDynamicBody({ position: { x: state.score / 30, y: 1 } }));
      crates.at(-1).createFixture(new Box(0.4, 0.4), { density: 1 });
      if (state.score % 3 === 2) world.destroyBody(crates.shift());
      world.step(0.1);
      state.score += 1; }
    export const look = () => [state, world.getContactCount(), crates.map((crate) => crate.getPosition())];`,
  matter: `import Matter from 'matter-js';
    const state = { score: 0 }, engine = Matter.Engine.create();
    export function step() {
      Matter.Composite.add(engine.world, Matter.Bodies.rectangle(state.score, 0, 20, 20));
      Matter.Engine.update(engine, 16);
      state.score += 1; }
    export const look = () => [state, engine.world.bodies.map(({ id, position }) => [id, position])];`,
  babylon: `import BABYLON from 'babylonjs';
    BABYLON.Logger.LogLevels = 0;
    const state = { score: 0 }, scene = new BABYLON.Scene(new BABYLON.NullEngine());
    new BABYLON.FreeCamera('camera', new BABYLON.Vector3(0, 0, -9), scene);
    export function step() {
      BABYLON.MeshBuilder.CreateBox('box', {}, scene).parent = scene.meshes.at(-2) ?? null;
      for (const mesh of scene.meshes) mesh.position.x += 1;
      if (state.score % 3 === 2) scene.meshes.at(-1).dispose();
      scene.render();
      state.score += 1; }
    export const look = () => [state, scene.meshes.map((mesh) => mesh.getAbsolutePosition().x)];`,
  rapier: `import RAPIER from '@dimforge/rapier2d-compat';
    await RAPIER.init();
    const state = { score: 0 }, world = new RAPIER.World({ x: 0, y: -10 }), crates = [];
    world.createCollider(RAPIER.ColliderDesc.cuboid(9, 0.5));
    export function step() {
      crates.push(world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(state.score / 30, 1)));
      world.createCollider(RAPIER.ColliderDesc.cuboid(0.4, 0.4), crates.at(-1));
      if (state.score % 3 === 2) world.removeRigidBody(crates.shift());
      world.step();
      state.score += 1; }
    export const look = () => [state, crates.map((crate) => crate.translation())];`,
};

const RUNNER = `import { createRewind } from 'tickback';
  import { createConsole } from 'tickback/console';
  const name = process.argv[2];
  const { step, look, state } = await import('./' + name + '.js');
  const rewind = createRewind({ patchGlobals: name === 'babylon' });
  if (process.argv[3]) (await import('tickback/adapters/' + name))[process.argv[3]](rewind, 'store', state);
  const seen = [];
  const keep = Array.prototype.push.bind(seen);
  const tick = rewind.loop(() => (step(), keep(JSON.stringify(look()))));
  const play = (count) => Array.from({ length: count }, () => (tick(), seen.at(-1)));
  const played = play(12);
  const first = rewind.frame - 11;
  const sought = [9, 0, 11, 4].map((index) => (rewind.seek(first + index), JSON.stringify(look())));
  const { ok, divergence } = rewind.replay({ from: first });
  const top = process.argv[3] ? 'store' : 'files.' + name + '.state', path = top + '.score';
  const scores = [rewind.history.get(path, first), rewind.history.get(path, first + 11)];
  const { stack } = rewind.why(path, first + 5);
  rewind.seek(first + 4);
  rewind.resume();
  const again = play(7);
  rewind.pause();
  createConsole(rewind).run(top + '.foes.0.hp = 500');
  const edited = look();
  let loading = 'done';
  try { rewind.load(rewind.save()); } catch ({ code }) { loading = code; }
  console.log(JSON.stringify({ loading, played, sought, again, replay: [ok, divergence?.path], scores, line: stack.split('\\n')[0], edited }));`;

const project = useProject();
project.write('node_modules/@dimforge', { '.keep': '' });
for (const name of 'vue mobx valtio immer zustand redux rxjs bitecs planck matter-js babylonjs three @dimforge/rapier2d-compat'.split(
  ' ',
))
  project.link(name);
const files = Object.fromEntries(Object.entries(GAMES).map(([name, source]) => [`${name}.js`, source]));
const root = project.write('.', { ...files, 'runner.js': RUNNER });

/** An adapter tells subscribers of each restore, so with one the games leave theirs out. */
const WITH_ADAPTER = [
  ['vue', 'trackVue'],
  ['mobx', 'trackMobx'],
  ['valtio', 'trackValtio'],
];

test.each([...Object.keys(GAMES).map((name) => [name, '']), ...WITH_ADAPTER])(
  '%s is sought, replayed, asked why and played on %s',
  (name, adapter) => {
    const env = { ...process.env, TICKBACK_EXCLUDE: 'runner.js', XDG_CACHE_HOME: `${root}/cache` };
    const { stdout, stderr } = runNode(['--import', 'tickback/register', 'runner.js', name, adapter], {
      cwd: root,
      env,
    });
    expect(stderr).toBe('');
    const { played, sought, again, replay, scores, line, edited, loading } = JSON.parse(stdout);
    expect(new Set(played).size).toBe(12);
    expect(sought).toEqual([9, 0, 11, 4].map((index) => played[index]));
    expect(again).toEqual(played.slice(5));
    expect([replay, scores]).toEqual([
      [true, null],
      [1, 12],
    ]);
    expect(line).toContain(`${name}.js:`);
    // The computed value follows an edit.
    if (name === 'vue' || name === 'mobx') expect(edited[4]).toBeGreaterThan(500);
    // A file cannot make the proxies of the foes that have come and gone.
    if (!adapter && ['vue', 'mobx', 'valtio'].includes(name)) expect(loading).toBe('UNMATCHED');
  },
);

describe('a version outside the range', () => {
  const run = (source) => {
    project.write('old', { 'game.js': `import { createRewind } from 'tickback';\n${source}` });
    const env = { ...process.env, XDG_CACHE_HOME: `${root}/cache` };
    const { status, stderr } = runNode(['--import', 'tickback/register', 'game.js'], { cwd: `${root}/old`, env });
    return [status, ...stderr.trim().split('\n')];
  };
  const PLAY = 'const tick = rewind.loop(() => {}); tick(); tick(); rewind.seek(0);';

  test('gets one warning by its package.json, though it shows no other sign', () => {
    const copy = join(root, 'old/node_modules/valtio');
    cpSync(join(CHECKOUT, 'node_modules/valtio'), copy, { recursive: true, dereference: true });
    symlinkSync(join(CHECKOUT, 'node_modules/proxy-compare'), join(copy, '../proxy-compare'), 'junction');
    const manifest = JSON.parse(readFileSync(join(copy, 'package.json'), 'utf8'));
    writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, version: '3.0.0' }));
    expect(run(`import 'valtio/vanilla'; const rewind = createRewind(); ${PLAY}`)).toEqual([
      0,
      'tickback: Rewinding is tested with valtio 1.13 to 2, and may not restore all of valtio 3.0.0. Check with replay().',
    ]);
  });

  test('that its adapter would refuse gets a warning, and the game goes on', () => {
    const source = `import { Scene } from 'three';
      export const scene = new Scene(), rewind = createRewind();
      delete scene.quaternion._w; ${PLAY}`;
    expect(run(source)).toEqual([
      0,
      expect.stringMatching(/relies on the fields of Quaternion .* three 0.150 to 0.188/),
    ]);
  });
});
