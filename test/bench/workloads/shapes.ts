// States of other shapes than a list of small entities, on which tickback's fast paths were not tuned.
import { fraction, hash } from './chance.js';
import type { Workload } from './workload.js';

export interface Shape<State extends object = object> extends Workload<State> {
  readonly holds: string;
  /** It has no cycle, Map or Set. */
  readonly fitsJson: boolean;
}

const COMMON = { kind: 'entities', ticks: 400 } as const;
const repeat = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

const [COLUMNS, ROWS] = [200, 150];

const sand: Shape<{ rows: number[][] }> = {
  ...COMMON,
  name: 'sand',
  holds: 'a grid of 200 × 150 in plain arrays, with falling grains',
  fitsJson: true,
  create: () => ({ rows: repeat(ROWS, (y) => repeat(COLUMNS, (x) => (hash(x, y) % 20 === 0 ? 1 + (x % 3) : 0))) }),
  step({ rows }, tick): void {
    rows[ROWS - 1].fill(0);
    for (let y = ROWS - 2; y >= 0; y--) {
      const [row, below] = [rows[y], rows[y + 1]];
      for (let x = 0; x < COLUMNS; x++) {
        if (row[x] === 0 || below[x] !== 0) continue;
        below[x] = row[x];
        row[x] = 0;
      }
    }
    for (let grain = 0; grain < 10; grain++) rows[0][hash(tick, grain) % COLUMNS] = 1 + (grain % 3);
  },
};

class SceneNode {
  readonly children: SceneNode[] = [];
  readonly matrix = [1.5, 0, 0, 1.5, 0, 0];
  angle = 0.5;

  constructor(
    readonly name: string,
    readonly parent: SceneNode | undefined,
    readonly spin: number,
  ) {
    parent?.children.push(this);
  }

  update(): void {
    const { matrix, parent } = this;
    this.angle += this.spin;
    matrix[0] = matrix[3] = Math.cos(this.angle);
    matrix[2] = -(matrix[1] = Math.sin(this.angle));
    matrix[4] = parent ? parent.matrix[4] + parent.matrix[0] * 10 : 0;
    matrix[5] = parent ? parent.matrix[5] + parent.matrix[1] * 10 : 0;
    for (const child of this.children) child.update();
  }
}

const tree: Shape<{ root: SceneNode }> = {
  ...COMMON,
  name: 'tree',
  holds: '2,000 nodes with parents and matrices; a fifth turn, and move their children',
  fitsJson: false,
  create() {
    const nodes = [new SceneNode('root', undefined, 0)];
    for (let id = 1; id < 2000; id++)
      nodes.push(new SceneNode(`node ${id}`, nodes[(id - 1) >> 2], id % 5 === 0 ? fraction(id, 1) / 10 : 0));
    return { root: nodes[0] };
  },
  step: ({ root }) => root.update(),
};

interface Creature {
  label: string;
  hp: number;
  x: number;
  target: Creature | undefined;
  tags: Set<string>;
}

const CREATURES = 1000;
const TAGS = ['burning', 'wet', 'hasted'];

/** Each of twelve species has a key of its own, and so a layout of its own. */
function createCreature(id: number): Creature {
  return { label: '', hp: 20, x: fraction(id, 1), target: undefined, tags: new Set(), [`skill${id % 12}`]: id };
}

const registry: Shape<{ creatures: Map<string, Creature> }> = {
  ...COMMON,
  name: 'registry',
  holds: '1,000 creatures of 12 kinds in a Map, with Sets, texts and targets; 50 act and 2 are replaced',
  fitsJson: false,
  create: () => ({ creatures: new Map(repeat(CREATURES, (id) => [`c${id}`, createCreature(id)])) }),
  step({ creatures }, tick): void {
    const first = tick * 2;
    const pick = (salt: number): Creature => creatures.get(`c${first + (hash(tick, salt) % CREATURES)}`)!;
    for (let turn = 0; turn < 50; turn++) {
      const creature = pick(turn);
      const tag = TAGS[turn % TAGS.length];
      if (!creature.tags.delete(tag)) creature.tags.add(tag);
      creature.target = pick(turn + 50);
      creature.x += (creature.target.x - creature.x) / 10;
      creature.label = `${--creature.hp} hp`;
    }
    for (let id = first; id < first + 2; id++) {
      creatures.get(`c${id}`)!.target = undefined;
      creatures.delete(`c${id}`);
      creatures.set(`c${id + CREATURES}`, createCreature(id + CREATURES));
    }
  },
};

const wide: Shape<{ units: Record<string, number>[] }> = {
  ...COMMON,
  name: 'wide',
  holds: '500 units of 60 fields, 4 of which change',
  fitsJson: true,
  create: () => ({
    units: repeat(500, (id) => Object.fromEntries(repeat(60, (field) => [`stat${field}`, fraction(id, field)]))),
  }),
  step({ units }): void {
    for (const unit of units) {
      unit.stat0 += unit.stat1;
      unit.stat20 += unit.stat21;
      unit.stat40 *= 0.99;
      unit.stat59 = (unit.stat59 + 1) % 30;
    }
  },
};

export const SHAPES: readonly Shape[] = [sand, tree, registry, wide];
