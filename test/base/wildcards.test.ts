import fc from 'fast-check';
import { createRewind } from 'tickback';
import { createConsole } from 'tickback/console';
import { inspectRewind } from '../../lib/inspector/live/inspect-rewind.js';
import { newFolder } from '../console/game.js';
import { collectWarnings, expectRefusal } from './refusals.js';

const warnings = collectWarnings();

function record(state) {
  const rewind = createRewind();
  const game = rewind.track('g', state);
  rewind.record();
  return { rewind, game };
}

/** Asks the history and the live objects, which must agree. */
function holds(state, condition) {
  const { rewind } = record(state);
  const answer = rewind.history.find(condition) === 0;
  expect(createConsole(rewind, { folder: newFolder() }).run(`print ${condition}`).text).toBe(String(answer));
  return answer;
}

const npcs = () => [
  { hp: 3, max: 3, speed: 1 },
  { max: 1, speed: 2 },
  { hp: 0, max: 100, speed: 0 },
  { hp: 50, max: 60, speed: 0 },
];

describe.each([
  ['an array', npcs],
  ['a Set', () => new Set(npcs())],
  ['a Map', () => new Map(npcs().map((npc, at) => [at % 2 ? { at } : at / 2 || '1', npc]))],
  ['an object', () => ({ ...npcs() })],
])('in %s', (_, make) => {
  test.each([
    ['g.npcs.*.hp > g.npcs.*.max', false],
    ['g.npcs.*.hp == g.npcs.*.max', true],
    ['g.npcs.*.hp > g["npcs"][*].max', false],
    ['g.npcs.*.hp > g.alias.*.max', false],
    ['g.npcs.*.hp / g.npcs.*.max > 1', false],
    ['g.npcs.*.hp + 1 > g.npcs.*.max + g.npcs.*.speed', false],
    ['-g.npcs.*.hp < -g.npcs.*.max', false],
    ['0 < g.npcs.*.hp < g.npcs.*.speed', false],
    ['not g.npcs.*.hp > g.npcs.*.max', true],
    ['g.npcs.*.hp <= 0 and g.npcs.*.speed > 0', true],
    ['g.npcs[*n].hp <= 0 and g.npcs[*n].speed > 0', false],
    ['g.npcs[*n].hp > 9 and g.limit > 0 and g.npcs[*n].speed == 0', true],
    ['not (g.npcs[*n].hp <= 0 and g.npcs[*n].speed > 0)', true],
    ['not g.npcs[*n].hp >= 0 and g.npcs[*n].speed == 2', true],
    ['g.none[*x].hp > 0 or g.npcs[*n].hp > 9 or g.none[*x].hp < 0', true],
    ['g.npcs[*a].max == g.npcs[*b].max', false],
    ['g.npcs[*a].speed == g.npcs[*b].speed', true],
    ['g.npcs[*n].speed == 0 and not g.npcs.*.max > g.npcs[*n].max', true],
    ['g.npcs[*n].speed == 1 and not g.npcs.*.max > g.npcs[*n].max', false],
  ])('%s is %s', (condition, answer) => {
    const list = make();
    // The console refuses a path that leads nowhere, so only the history is asked about the empty list.
    const state = { npcs: list, alias: list, limit: 1, none: [] };
    expect(
      condition.includes('none') ? record(state).rewind.history.find(condition) === 0 : holds(state, condition),
    ).toBe(answer);
  });
});

describe('two collections', () => {
  const state = () => ({ hp: Int32Array.of(0, 8), max: [4, 16], speed: { 0: 0, 1: 3 }, xs: [16, 1, 2], one: [8] });

  test.each([
    ['g.max.* == g.xs.*', true],
    ['g.hp.* > g.max.*', true],
    ['g.hp.* == g.max.*', false],
    ['g.hp.* + g.max.* == g.xs.* * 2', true],
    ['g.hp[*e] > g.max[*e]', false],
    ['g.hp.* / g.max.* > 1', false],
    ['g.hp.* + g.max.* + g.speed.* == 27', true],
    ['g.hp.* + (g.max.* + g.speed.*) == 19', false],
    ['g.hp.* / g.max.* > 0 and g.hp.* > g.max.*', true],
    ['g.xs.* - g.one.* == -6', true],
    ['g.hp[*e] <= 0 and g.speed[*e] > 0', false],
    ['g.hp[*a] - g.xs[*b] == 6', true],
    ['g.hp[*a] - g.xs[*a] == 6', false],
  ])('%s is %s', (condition, answer) => expect(holds(state(), condition)).toBe(answer));

  test('arithmetic is refused where their members cannot be paired', () => {
    const { history } = record(state()).rewind;
    expectRefusal(() => history.find('g.hp.* - g.xs.* == 6'), 'BAD_CONDITION', /g\.hp\.\* and g\.xs\.\*.*\[\*a\]/);
  });

  test('a breakpoint that becomes unanswerable is removed with a warning, and the game goes on', () => {
    const { rewind, game } = record({ a: [1, 2], b: [1, 2] });
    const tick = rewind.loop(() => game.a.push(3));
    rewind.breakWhen('g.a.* - g.b.* > 0');
    tick();
    tick();
    expect([rewind.frame, warnings]).toEqual([2, [expect.stringContaining('A breakpoint was removed in frame 1')]]);
  });
});

test('nested wildcards agree with nested loops', () => {
  const value = fc.integer({ min: 0, max: 3 });
  const units = fc.array(fc.record({ hp: value, max: value }, { requiredKeys: [] }), { maxLength: 3 });
  const teams = fc.array(fc.record({ cap: value, units, foes: units }), { maxLength: 3 });
  const cases = {
    'g.*.units.*.hp > g.*.units.*.max': (g) => g.some((t) => t.units.some((u) => u.hp > u.max)),
    'g.*.units.*.hp + g.*.cap == g.*.units.*.max': (g) => g.some((t) => t.units.some((u) => u.hp + t.cap === u.max)),
    'g.*.units.*.hp > g.*.foes.*.hp': (g) => g.some((t) => t.units.some((u) => t.foes.some((f) => u.hp > f.hp))),
    'g[*t].cap > 1 and not g[*t].units.*.hp > 0': (g) => g.some((t) => t.cap > 1 && !t.units.some((u) => u.hp > 0)),
    'g[*t].units[*u].hp == 0 and g[*t].units[*u].max > g[*t].cap': (g) =>
      g.some((t) => t.units.some((u) => u.hp === 0 && u.max > t.cap)),
    'g[*a].cap < g[*b].units.*.hp': (g) => g.some((a) => g.some((b) => a !== b && b.units.some((u) => a.cap < u.hp))),
  };
  const agrees = (state) => {
    const { history } = record(state).rewind;
    for (const [condition, loops] of Object.entries(cases))
      expect([condition, history.find(condition) === 0]).toEqual([condition, loops(state)]);
  };
  fc.assert(fc.property(teams, agrees), { numRuns: 150, seed: 1 });
});

test.each([
  ['g.*.units[*u].hp > 0', /plain \* before \[\*u\]/],
  ['g[*a][*b] != g[*b][*a]', /different labels/],
])('%s is refused', (condition, words) => {
  expectRefusal(() => record({}).rewind.history.find(condition), 'BAD_CONDITION', words);
});

test('a binding that gives a new list each time is one collection', () => {
  const { rewind, game } = record({ npcs: npcs() });
  rewind.bind(
    'all',
    () => [...game.npcs],
    () => {},
  );
  rewind.record();
  expect(createConsole(rewind, { folder: newFolder() }).run('all.*.hp > all.*.max').text).toBe('false');
});

test('a breakpoint, the console and the inspector find the member that is dead and still moving', async () => {
  const { rewind, game } = record({ npcs: npcs() });
  const tick = rewind.loop(() => void ((game.npcs[3].speed = rewind.frame > 1 ? 1 : 0), (game.npcs[3].hp -= 25)));
  const condition = 'g.npcs[*n].hp <= 0 and g.npcs[*n].speed > 0';
  rewind.breakWhen(condition);
  for (let count = 0; count < 9; count++) tick();
  const { frame } = rewind;
  expect([rewind.paused, rewind.history.get('g.npcs.3.speed', frame - 1), game.npcs[3].speed]).toEqual([true, 0, 1]);
  expect(await inspectRewind(rewind).find({ condition, direction: 1 })).toEqual({ frame, path: 'g.npcs.3' });
  const { text } = createConsole(rewind, { folder: newFolder() }).run(
    'find npcs[*n].HP <= 0 AND 0 < npcs[*n].speed < 2',
  );
  expect(text).toContain(`Frame ${frame} is the first`);
});

describe('changes through a *', () => {
  function changes(path, change) {
    const { rewind, game } = record({ teams: [{ npcs: [{ hp: 1 }, { hp: 2 }, { hp: 3 }] }, { npcs: [{ hp: 7 }] }] });
    change(game.teams[0], game);
    rewind.record();
    return rewind.history.changes(`g.teams.${path}`).map(({ path, before, after }) => [path.slice(8), before, after]);
  }

  test.each([
    ['a removal', ({ npcs }) => npcs.shift(), [['0.npcs.0.hp', 1, undefined]]],
    ['an insertion', ({ npcs }) => npcs.unshift({ hp: 9 }), [['0.npcs.0.hp', undefined, 9]]],
    ['a new order', ({ npcs }) => npcs.reverse(), []],
    ['a filtered copy', (team) => (team.npcs = team.npcs.slice(1)), [['0.npcs.0.hp', 1, undefined]]],
    ['a replaced member', ({ npcs }) => (npcs[1] = { hp: 5 }), [['0.npcs.1.hp', 2, 5]]],
    ['an equal copy of each member', (team) => (team.npcs = structuredClone(team.npcs)), []],
    ['a member that moves and changes', ({ npcs }) => npcs.reverse()[0].hp++, [['0.npcs.0.hp', 3, 4]]],
  ])('follow the members through %s', (_, change, expected) => {
    expect(changes('0.npcs.*.hp', change)).toEqual(expected);
    expect(changes('*.npcs.*.hp', change)).toEqual(expected);
  });

  test('follow the members of the outer collection too', () => {
    expect(changes('*.npcs.*.hp', (_, { teams }) => teams.reverse())).toEqual([]);
  });

  test('are what why and the inspector search for', async () => {
    const { rewind, game } = record({ npcs: [{ hp: 1 }, { hp: 2 }] });
    const tick = rewind.loop((hurts) => void (hurts ? game.npcs[0].hp-- : game.npcs.reverse()));
    for (const hurts of [true, false, false]) tick(hurts);
    expect(rewind.why('g.npcs.*.hp')).toMatchObject({ frame: 1, before: 1, after: 0 });
    expect(await inspectRewind(rewind).findChange({ path: 'g.npcs.*.hp', direction: -1 })).toMatchObject({ frame: 1 });
  });
});

describe('an edit through a *', () => {
  function edit(list, line) {
    const { rewind } = record({ npcs: list });
    return createConsole(rewind, { folder: newFolder() }).run(line);
  }

  test.each([
    'npcs.*.hp = npcs.*.max',
    'cpin npcs.*.hp npcs.*.max',
    'rpin npcs.*.hp npcs.*.max',
    'npcs.*.hp += npcs.*.max',
  ])("%s never gives a member another's value", (line) => {
    const list = [{ max: 1 }, { hp: 0, max: 2 }, { hp: 0, max: 3 }];
    expect([edit(list, line).ok, list]).toEqual([true, [{ max: 1 }, { hp: 2, max: 2 }, { hp: 3, max: 3 }]]);
    const gaps = [{ max: 1 }, { hp: 0, max: 2 }, { hp: 0 }];
    expect([edit(gaps, line).text, gaps[1].hp]).toEqual([
      expect.stringContaining('no values for one of the members'),
      0,
    ]);
  });

  test('compares each member by itself', () => {
    const list = [0, 5].map((hp) => ({ hp, dead: false }));
    edit(list, 'npcs.*.dead = npcs.*.hp <= 0');
    expect(list.map(({ dead }) => dead)).toEqual([true, false]);
  });

  test('is the same from the inspector', async () => {
    const { rewind, game } = record({ npcs: [1, 2].map((max) => ({ hp: 0, max })) });
    await inspectRewind(rewind).set({ path: 'g.npcs.*.hp', text: 'g.npcs.*.max' });
    expect(game.npcs.map(({ hp }) => hp)).toEqual([1, 2]);
  });
});
