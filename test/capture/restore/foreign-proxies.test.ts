import { createDraft, finishDraft } from 'immer';
import { autorun, configure, observable } from 'mobx';
import { proxy, subscribe } from 'valtio/vanilla';
import { computed, reactive, ref, watchEffect } from 'vue';
import { collectWarnings } from '../../base/refusals.js';
import { SIZES, start } from '../ways-in.js';

const allWarnings = collectWarnings();
/** Without the notice that such state has an adapter. */
const warnings = () => allWarnings.filter((text) => !text.includes('not rewound'));
configure({ enforceActions: 'never' });

const createParty = () => ({ torch: 1, leader: { hp: 9 }, loot: [{ worth: 0 }] });

function play(party, turn: number): void {
  party.leader.hp--;
  party.loot.push({ worth: turn });
  if (turn === 2) delete party.torch;
  if (turn === 3) party.pet = { hp: 1 };
  if (turn === 4) party.pet.hp += party.loot.shift().worth + 1;
}

const text = (party): string =>
  JSON.stringify([party.torch, party.leader?.hp, party.loot, party.pet, Object.keys(party)]);

describe.each(SIZES)('in a %s state', (size) => {
  function recordParty(party) {
    const { rewind, frame } = start('track', party, { size });
    const texts = [text(party)];
    for (let turn = 1; turn <= 4; turn++) {
      frame(() => play(party, turn));
      texts.push(text(party));
    }
    return { rewind, texts };
  }

  test.each([
    ['Vue', reactive, (party, hear) => watchEffect(hear, { flush: 'sync' })],
    ['valtio', proxy, (party, hear) => subscribe(party, hear, true)],
  ])(
    'a proxy of %s is restored and replayed, and its subscribers hear of it',
    (_, wrap: (party) => { leader }, listen) => {
      const party = wrap(createParty());
      let heard;
      listen(party, () => (heard = text(party)));
      const { rewind, texts } = recordParty(party);
      for (const frame of [0, 4, 2, 3, 1]) {
        rewind.seek(frame);
        expect([text(party), heard]).toEqual([texts[frame], texts[frame]]);
      }
      party.leader.hp = 50;
      expect(heard).toContain('50');
      expect([rewind.replay().ok, warnings()]).toEqual([true, []]);
    },
  );

  test('a MobX observable gets its values back, and its reactions still run afterwards', () => {
    jest.spyOn(console, 'error').mockImplementation(() => undefined);
    const party = observable(createParty());
    let heard;
    autorun(() => (heard = text(party)));
    const { rewind, texts } = recordParty(party);
    for (const frame of [0, 4, 2, 3, 1]) {
      rewind.seek(frame);
      expect(text(party)).toBe(texts[frame]);
    }
    party.leader.hp = 50;
    expect(heard).toContain('50');
  });

  test.each([
    ['a later key is taken away', {}, (state) => (state.boss = true)],
    ['an earlier key is put back', { torch: 1 }, (state) => delete state.torch],
    ['its own key is put back', {}, (state) => delete state.gold],
  ])('a Vue ref stays attached when %s', (_, others, change) => {
    const gold = ref(1);
    const doubled = computed(() => gold.value * 2);
    const state = reactive({ ...others, gold });
    const { rewind, history, frame } = start('track', state, { size });
    frame(() => [gold.value++, change(state), doubled.value]);
    rewind.seek(0);
    expect([history.get('game.gold', 0), gold.value, doubled.value]).toEqual([1, 1, 2]);
    gold.value = 7;
    expect(state.gold).toBe(7);
  });

  test("Vue's Maps and Sets are restored through their proxies", () => {
    const state = reactive({ bag: new Map([['axe', { uses: 0 }]]), seen: new Set([0]) });
    const total = computed(() => state.bag.size + state.seen.size + (state.bag.get('axe')?.uses ?? 10));
    const { rewind, history, frame } = start('track', state, { size });
    frame(() => [state.bag.get('axe')!.uses++, state.bag.set('rope', { uses: 0 }), state.seen.add(1)]);
    frame(() => [state.bag.delete('axe'), state.seen.clear()]);
    expect([0, 2, 1].map((at) => (rewind.seek(at), total.value))).toEqual([2, 11, 5]);
    expect([[...state.bag.keys()], history.get('game.bag.axe.uses', 1)]).toEqual([['axe', 'rope'], 1]);
    expect([rewind.replay().ok, warnings()]).toEqual([true, []]);
  });

  test('a subscriber that throws at a half-restored object loses it no key', () => {
    const state = proxy<{ torch?: number; loot; leader }>({ torch: 1, loot: [], leader: {} });
    subscribe(state, () => state.loot.length, true);
    const { rewind, frame } = start('track', state, { size });
    frame(() => delete state.torch);
    rewind.seek(0);
    expect([Object.keys(state), warnings()]).toEqual([['torch', 'loot', 'leader'], []]);
  });

  test('a trap that always throws is named, and the rest is restored', () => {
    const raw = { n: 0 };
    const set = () => {
      throw new Error('Use an action');
    };
    const state = { store: new Proxy(raw, { set }), after: { n: 0 } };
    const { rewind, frame } = start('track', state, { size });
    frame(() => (raw.n = state.after.n = 1));
    rewind.seek(0);
    expect([state.after.n, warnings()]).toEqual([0, [expect.stringMatching(/game\.store .*Use an action/)]]);
  });

  test('a draft that is revoked while the state holds it stops neither recording nor seeking', () => {
    const state = { draft: createDraft({ n: 0 }), n: 0 };
    const { rewind, history, frame } = start('track', state, { size });
    frame(() => [finishDraft(state.draft), state.n++]);
    frame(() => state.n++);
    rewind.seek(0);
    expect([state.n, history.series('game.n')]).toEqual([0, [0, 1, 2]]);
    expect(warnings()).toEqual([expect.stringContaining('game.draft')]);
  });
});

test('a proxy that wraps anew at each read does not unroll a cycle', () => {
  const wrap = (target) =>
    new Proxy(target, { get: (owner, key) => (typeof owner[key] === 'object' ? wrap(owner[key]) : owner[key]) });
  const ring = { n: 0, next: {} };
  ring.next = ring;
  const { rewind, frame } = start('track', wrap(ring));
  frame(() => ring.n++);
  rewind.seek(0);
  expect(ring.n).toBe(0);
});
