import { fraction, movers } from './chance.js';
import { DT, GRAVITY, aboveFloor, pastWall, rebound } from './physics.js';
import type { Workload } from './workload.js';

export type Columns<Column = Float32Array> = Record<'x' | 'y' | 'vx' | 'vy', Column>;

const COUNT = 100_000;
const moversAt = movers(COUNT, COUNT / 10);

export function mapColumns<From, To>({ x, y, vx, vy }: Columns<From>, convert: (column: From) => To): Columns<To> {
  return { x: convert(x), y: convert(y), vx: convert(vx), vy: convert(vy) };
}

function createColumn(salt: number, span: number, least: number): Float32Array {
  return new Float32Array(COUNT).map((_: number, index: number): number => fraction(index, salt) * span + least);
}

export const columns: Workload<Columns> = {
  name: 'columns',
  kind: 'columns',
  ticks: 600,
  create: (): Columns => ({
    x: createColumn(0, 900, 0),
    y: createColumn(1, 900, 0),
    vx: createColumn(2, 300, -150),
    vy: createColumn(3, 300, -150),
  }),
  // Each result is rounded here, so that a peer that needs plain arrays plays the same game.
  step({ x, y, vx, vy }: Columns, tick: number): void {
    const moving = moversAt(tick);
    for (let nth = 0; nth < moving.length; nth++) {
      const index = moving[nth];
      const across = vx[index];
      const down = Math.fround(vy[index] + GRAVITY * DT);
      const nextX = Math.fround(x[index] + across * DT);
      const nextY = Math.fround(y[index] + down * DT);
      if (pastWall(nextX)) vx[index] = -across;
      x[index] = nextX;
      y[index] = Math.fround(aboveFloor(nextY));
      vy[index] = Math.fround(rebound(nextY, down));
    }
  },
};
