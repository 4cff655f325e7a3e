// A state large enough for generated code, the kernels and the quick restore, with edits that each of them could get wrong.

export class Vector {
  constructor(
    public x,
    public y,
  ) {}
}

const mark = Symbol.for('mark');
const zero = () => 0;
const hidden = { value: 1, enumerable: false, writable: true, configurable: true };
const withGetter = () => Object.defineProperty({ x: 1, y: 2 }, 'y', { get: zero });
const moved = ({ x, y }) => ({ x: x + 0.25, y: y + 1 });
const createBody = (id) => ({ id, pos: { x: id / 3, y: id }, vel: { x: 0.5, y: id / 7 }, last: null });

export const NAMES = { Vector };

export function createCrowd() {
  return {
    bodies: Array.from({ length: 750 }, (_, id) => createBody(id)),
    kept: [],
    heat: new Float32Array(5000),
    // A file's getter is matched by its path.
    gauge: withGetter(),
  };
}

/** Each is given a body, another body, and the game. */
export const EDITS = {
  'keeps the old one in a field': (a) => ([a.last, a.pos] = [a.pos, moved(a.pos)]),
  'keeps the old one in a new object': (a, b) => ([b.last, a.pos] = [{ was: [a.pos] }, moved(a.pos)]),
  'keeps the old one in the new one': (a, b) => ([b.vel, a.pos] = [{ x: 1, y: a.pos }, moved(a.pos)]),
  'keeps the old one in a list': (a, _, { kept }) => (kept.push(a.pos), (a.pos = moved(a.pos)), kept.splice(9)),
  'brings an old one back': (a, _, { kept }) => (a.pos = kept.pop() ?? a.pos),
  'swaps two': (a, b) => ([a.pos, b.pos] = [b.pos, a.pos]),
  'passes one on': (a, b) => ([b.pos, a.pos] = [a.pos, moved(a.pos)]),
  'shares a new one': (a, b) => (a.pos = b.pos = moved(a.pos)),
  'shares a new one with a new object': (a, b) => (b.last = { is: (a.pos = moved(a.pos)) }),
  'changes the old one as it leaves': (a) => (Reflect.set(a.pos, 'x', 9.5), (a.pos = moved(a.pos))),
  'gives the old one a child as it leaves': (a, b) => (Reflect.set(a.pos, 'y', b), (a.pos = { x: 1, y: 2 })),
  'gives the old one a key as it leaves': (a) => (Reflect.set(a.pos, 'z', 5), (a.pos = moved(a.pos))),
  'gives the holder a key': (a) => ((a.pos = moved(a.pos)), 'tag' in a ? delete a.tag : (a.tag = 'new')),
  'removes the holder': (a, _, { bodies }) => ((a.pos = moved(a.pos)), bodies.splice(bodies.indexOf(a), 1)),
  'adds a body': (a, _, { bodies }) => bodies.splice(bodies.indexOf(a), 0, createBody(a.id + 0.5)),
  'uses awkward numbers': (a, b) =>
    ([a.pos, b.vel] = [
      { x: -0, y: Infinity },
      { x: NaN, y: 2 ** 31 },
    ]),
  'uses text': (a) => (a.pos = { x: '1', y: 2 }),
  'uses another order': (a) => (a.pos = { y: 1, x: 2 }),
  'uses a class': (a) => (a.pos = new Vector(1, 2)),
  'uses a symbol key': (a) => (a.pos = { x: 1, y: 2, [mark]: 3 }),
  'uses a hidden key': (a) => (a.pos = Object.defineProperty({ x: 1, y: 2 }, 'z', hidden)),
  'uses a hidden field': (a) => (a.pos = Object.defineProperty({ x: 1 }, 'y', hidden)),
  'uses a getter': (a) => (a.last = withGetter()),
  'uses a frozen one': (a) => (a.pos = Object.freeze({ x: 1, y: 2 })),
  'uses a plain one': (a) =>
    ([a.pos, a.last] = [
      { x: 1.5, y: 2 },
      { x: 0, y: 0 },
    ]),
};

export function applyEdits(game, edits): void {
  for (const { name, a, b } of edits) {
    const { bodies } = game;
    EDITS[name](bodies[a % bodies.length], bodies[b % bodies.length], game);
  }
}

/** Some bodies get a new `pos`, and the others move in place. */
export function move({ bodies, heat }, every): void {
  bodies.forEach((body, index) => {
    const { pos, vel } = body;
    if (typeof pos.y !== 'number' || typeof vel.y !== 'number') return;
    if (index % every === 0) body.pos = moved(pos);
    else Reflect.set(pos, 'y', pos.y + vel.y);
    Reflect.set(vel, 'y', vel.y + 0.1);
    heat[index * 6] += 0.3;
    heat[index * 6 + 1] -= index;
  });
}
