// A game that is played by random edits, all of which come from a seed, so that another process can play it too.
import { createHash } from 'node:crypto';
import { createRewind } from 'tickback';
import { seededRandom } from '../../../../sandbox/seeded-random.js';
import { applyEdits, createCrowd, EDITS, move, Vector } from '../../../capture/crowd.js';
import { applyEdit, createGraph, drift, Orc, reach } from '../../../capture/tangled-graph.js';
import { snapshot } from '../../../support/snapshot.js';

class Troll {
  rage = 1;
}

const SWORD = Object.freeze({ name: 'sword', damage: Object.freeze([1, 6]) });
const BOW = Object.freeze({ name: 'bow', range: 9 });
const NAMES = { Orc, Troll, Vector, SWORD, BOW, dice: SWORD.damage, abs: Math.abs };
const PROTOTYPES = [Object.prototype, Orc.prototype, Troll.prototype, null];
const KEYS = ['hp', 'gold', 'poisoned', 'red', 'weapon'];
const LOCKED = [
  (n) => Object.freeze({ name: 'gem', worth: n % 3 }),
  (n) => Object.freeze({ parts: [n], stats: Object.freeze({ size: n % 2 }) }),
  (n) => Object.freeze([n % 2, { x: n }]),
  () => Object.freeze({}),
  () => Object.freeze(new Orc()),
  (n) => Object.seal({ hp: n }),
  (n) => Object.preventExtensions({ size: n }),
  () => SWORD,
  () => BOW,
];

/** Each is given an ordinary object and a number. */
const OBJECT_EDITS = [
  (object, n) => (object[KEYS[n % KEYS.length]] = n),
  (object, n) => delete object[KEYS[n % KEYS.length]],
  (object, n) => (object[KEYS[n % KEYS.length]] = LOCKED[(n >> 4) % LOCKED.length](n >> 8)),
  (object, n) => Object.setPrototypeOf(object, PROTOTYPES[n % PROTOTYPES.length]),
];

function createState() {
  return {
    player: { hp: 10, gold: 0, weapon: SWORD },
    doors: { red: true, gold: LOCKED[0](1) },
    mobs: [new Orc(), new Orc(), new Troll()],
    chest: LOCKED[1](2),
    ...createGraph(),
  };
}

export function randomOf(seed: number) {
  const random = seededRandom(seed);
  const below = (limit) => Math.floor(random() * limit);
  return {
    below,
    pick: (list) => list[below(list.length)],
    times: (count, make) => Array.from({ length: count }, make),
  };
}

/** One tick's input is a number, which stands for all its edits. */
function update(state, crowd, input): void {
  const { below, pick, times } = randomOf(input);
  const number = () => below(1_000_000);
  for (let count = below(6); count > 0; count--) {
    const route = times(below(4), number);
    const target = reach(state, route);
    const isOrdinary = PROTOTYPES.includes(Object.getPrototypeOf(target));
    unlessLocked(() => {
      if (isOrdinary && below(3) > 0) pick(OBJECT_EDITS)(target, number());
      else
        applyEdit(state, { route, action: number(), key: number(), value: number(), other: times(below(3), number) });
    });
  }
  unlessLocked(() => drift(state));
  if (!crowd) return;
  move(crowd, pick([1, 13, 1000]));
  applyEdits(
    crowd,
    times(below(4), () => ({ name: pick(Object.keys(EDITS)), a: below(12), b: below(12) })),
  );
  pick(OBJECT_EDITS)(crowd.bodies[below(12)], number());
}

/** An edit of a locked object throws. It is then skipped, so a lock that a load loses changes the game's course. */
function unlessLocked(edit): void {
  try {
    edit();
  } catch (error) {
    if (!/read only|not extensible|Cannot (delete|redefine|remove)|trap returned falsish/.test(error.message))
      throw error;
  }
}

export function createGame({ way, usesLoop, isLarge, maxFrames }) {
  const rewind = createRewind({ names: NAMES, maxFrames });
  const raw = createState();
  const state = way === 'bind' ? raw : rewind[way]('game', raw);
  if (way === 'bind')
    rewind.bind(
      'game',
      () => raw,
      (value) => value === raw || fail('The bound object was replaced.'),
    );
  const crowd = isLarge ? rewind.track('crowd', createCrowd()) : undefined;
  const step = (input) => update(state, crowd, input);
  // A game without `loop` stores its first frame after its first update, unless it takes care.
  const tick = usesLoop ? rewind.loop(step) : (input) => (step(input), rewind.record());
  return { rewind, tick, look: () => lookOf(raw, crowd) };
}

function fail(message): never {
  throw new Error(message);
}

/** A hash of all that the objects hold, and of how they are shared and locked. It is the same in any process. */
export function lookOf(...roots): string {
  const objects = snapshot(...roots);
  const numbers = new Map([...objects.keys()].map((object, index) => [object, `#${index}`]));
  const textOf = (part) =>
    numbers.get(part) ??
    `${typeof part} ${Object.is(part, -0) ? '-0' : typeof part === 'function' ? part.name : String(part)}`;
  const lines = [...objects].map(([object, [prototype, ...parts]]) => {
    const lock = Object.isExtensible(object) ? '' : [Object.isFrozen(object), Object.isSealed(object)];
    return `${numbers.get(object)} ${prototype?.constructor.name} ${lock}: ${JSON.stringify(parts.map(textOf))}`;
  });
  return process.env.TICKBACK_VERBOSE ? lines.join('\n') : createHash('sha1').update(lines.join()).digest('hex');
}
