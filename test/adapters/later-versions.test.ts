// Each engine here tells no version. The real one, changed in one way, stands for a later release.
import * as tickback from 'tickback';
import { useWarnings } from './warnings.js';

const { createRewind } = tickback;
const takeWarnings = useWarnings();

/** A fresh copy of an adapter, and of the package that it imports, with what `change` returns laid over its exports. */
function withChanged(adapter: string, name: string, change: (library) => object | void) {
  let modules;
  jest.isolateModules(() => {
    const real = jest.requireActual<object>(name);
    const library = { ...real, ...(change(real) as object) };
    jest.doMock('tickback', () => tickback);
    jest.doMock(name, () => library);
    modules = { ...jest.requireActual<object>(`tickback/adapters/${adapter}`), library };
  });
  for (const each of ['tickback', name]) jest.dontMock(each);
  return modules;
}

const refusal = (range: string) =>
  expect.objectContaining({ code: 'UNSUPPORTED_ENGINE', message: expect.stringContaining(range) });

test('a planck that reuses bodies is refused at each call, unless recording is off', () => {
  const { trackPlanck, library } = withChanged('planck', 'planck', ({ World }) => {
    const { createDynamicBody, destroyBody } = World.prototype;
    const spare = [];
    World.prototype.destroyBody = function (body) {
      spare.push(body.m_sweep);
      return destroyBody.call(this, body);
    };
    World.prototype.createDynamicBody = function (definition) {
      return Object.assign(createDynamicBody.call(this, definition), { m_oldSweep: spare.pop() });
    };
  });
  for (let calls = 0; calls < 2; calls++)
    expect(() => trackPlanck(createRewind(), 'physics', new library.World())).toThrow(refusal('planck 1.0 to 1.5'));
  expect(() => trackPlanck(createRewind({ enabled: false }), 'physics', new library.World())).not.toThrow();
});

test('a planck whose steps depend on a count in its module is refused', () => {
  const { trackPlanck, library } = withChanged('planck', 'planck', ({ World }) => {
    const { step } = World.prototype;
    let steps = 0;
    World.prototype.step = function (time) {
      step.call(this, time, 8, 1 + steps++);
    };
  });
  expect(() => trackPlanck(createRewind(), 'physics', new library.World())).toThrow(refusal('planck 1.0 to 1.5'));
});

test('a bitecs that caches its queries out of reach is refused', () => {
  const { trackBitecs, library } = withChanged('bitecs', 'bitecs', ({ query }) => {
    let cached;
    return { query: (...args) => (cached ??= [...query(...args)]) };
  });
  expect(() => trackBitecs(createRewind(), 'ecs', library.createWorld(), {})).toThrow(refusal('bitecs 0.3.40 to 0.4'));
});

test('a bitecs world with a new part gets one warning', () => {
  const { trackBitecs, library } = withChanged('bitecs', 'bitecs', () => {});
  const world = library.createWorld();
  world[Symbol.for('bitecs_internal')].archetypes = [];
  trackBitecs(createRewind(), 'ecs', world, {});
  expect(takeWarnings()).toEqual([expect.stringMatching(/0\.3\.40 to 0\.4.*world\.archetypes/)]);
});

test('a valtio whose snapshots miss a restore is refused', () => {
  const { trackValtio, library } = withChanged('valtio', 'valtio/vanilla', ({ snapshot }) => {
    let latest;
    return {
      snapshot(state) {
        if (!(latest?.inner.count > state.inner.count)) latest = snapshot(state);
        return latest;
      },
    };
  });
  expect(() => trackValtio(createRewind(), 'store', library.proxy({}))).toThrow(refusal('valtio 1.13 to 2'));
});

test('a MobX that keeps its collections in another way is refused', () => {
  const { trackMobx, library } = withChanged('mobx', 'mobx', () => ({ _getAdministration: () => ({}) }));
  expect(() => trackMobx(createRewind(), 'store', library.observable({}))).toThrow(refusal('MobX 6.3 to 7'));
});

test('a MobX with later global state gets one warning', () => {
  const { trackMobx, library } = withChanged('mobx', 'mobx', () => ({ _getGlobalState: () => ({ version: 8 }) }));
  trackMobx(createRewind(), 'store', library.observable({}));
  expect(takeWarnings()).toEqual([expect.stringMatching(/MobX 6\.3 to 7.*version 8/)]);
});
