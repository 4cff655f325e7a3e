import { ByteComparer } from '../../../lib/capture/scan/compare-bytes.js';
import { Lane } from '../../../lib/store/lanes/lane.js';
import { track } from '../contenders/tickback.js';
import { Driver } from '../measure/driver.js';
import { checkRestores, timeSeeks } from '../measure/restores.js';
import { median } from '../measure/statistics.js';
import { captioned, table, time, times } from '../runner/format.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';
import { atLeast, type Target } from '../runner/targets.js';
import { workloadNamed } from '../workloads/index.js';

/** In µs: what each kernel's job takes of a tick or of a seek, and those two as a whole. */
type Figures = Record<'encode' | 'compare' | 'decode' | 'tick' | 'seek', number>;

const [WASM, JAVASCRIPT] = ['wasm', 'javascript'];
const LEAST_GAIN = 1.5;
const KERNELS: readonly [title: string, row: string, figure: keyof Figures][] = [
  ['Encode numbers', 'dense', 'encode'],
  ['Encode numbers', 'noisy', 'encode'],
  ['Decode numbers', 'dense', 'decode'],
  ['Decode numbers', 'noisy', 'decode'],
  ['Encode words', 'columns', 'encode'],
  ['Decode words', 'columns', 'decode'],
  ['Compare typed arrays', 'columns', 'compare'],
];
const ROWS = [...new Set(KERNELS.map(([, row]) => row))];

/** Times the calls of some methods. The result gives the µs that they have taken since it was last called. */
function stopwatch(prototype: object, ...names: string[]): () => number {
  let total = 0;
  for (const name of names) {
    const method = Reflect.get(prototype, name) as (...args: unknown[]) => void;
    Reflect.set(prototype, name, function (this: unknown, ...args: unknown[]): void {
      const start = performance.now();
      method.apply(this, args);
      total += performance.now() - start;
    });
  }
  return (): number => {
    const taken = total * 1000;
    total = 0;
    return taken;
  };
}

function measure({ row, contender }: Cell, quick: boolean): Figures {
  if (contender === JAVASCRIPT) Reflect.deleteProperty(globalThis, 'WebAssembly');
  const encoding = stopwatch(Lane.prototype, 'encode');
  const decoding = stopwatch(Lane.prototype, 'decode', 'flush');
  const comparing = stopwatch(ByteComparer.prototype, 'compare');
  const workload = workloadNamed(row);
  const driver = new Driver(track.start(workload));
  const [ticks, seeks] = [quick ? 60 : 150, { count: quick ? 10 : 30, ms: Infinity }];
  driver.advance(60);
  const taken = Array.from({ length: ticks }, (): number[] => [
    driver.sample({ count: 1, ms: Infinity })[0],
    encoding(),
    comparing(),
  ]);
  const [tick, encode, compare] = [0, 1, 2].map((part) => median(taken.map((each) => each[part])));
  timeSeeks(driver, seeks);
  decoding();
  const seek = timeSeeks(driver, seeks);
  const decode = decoding() / seeks.count;
  checkRestores(driver, workload, 2);
  return { tick, encode, compare, seek, decode };
}

function report(figure: Lookup<Figures>): Report {
  const gain = (row: string, key: keyof Figures): number => figure(row, JAVASCRIPT, key) / figure(row, WASM, key);
  const rows = KERNELS.map(([title, row, key]): string[] => [
    `${title}: ${row}`,
    time(figure(row, JAVASCRIPT, key)),
    time(figure(row, WASM, key)),
    times(gain(row, key)),
    times(gain(row, key === 'decode' ? 'seek' : 'tick')),
  ]);
  const header = ['Kernel and workload', 'JavaScript', 'WebAssembly', 'Gain', 'Gain of the whole tick or seek'];
  return {
    text: captioned('Encoding and comparing are for a tick, and decoding is for a random seek.', table(header, rows)),
    targets: KERNELS.map(([title, row, key]): Target =>
      atLeast(`${row}: kernel to ${title.toLowerCase()}`, gain(row, key), LEAST_GAIN),
    ),
  };
}

export const kernels: Section<Figures> = {
  name: 'kernels',
  title: 'What the WebAssembly kernels gain',
  cells: (): Cell[] => grid(ROWS, [{ name: JAVASCRIPT }, { name: WASM }]),
  measure,
  repeats: (): boolean => false,
  report,
};
