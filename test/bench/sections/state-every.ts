import { createRewind } from 'tickback';
import type * as InPage from '../measure/renderer-ticks.js';
import { measureStretches, STATE_EVERY, type StretchFigures } from '../measure/stretches.js';
import { bundle } from '../runner/bundle.js';
import { captioned, size, table, time, times } from '../runner/format.js';
import { inChromium } from '../runner/in-chromium.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';
import { atLeast, atMost, type Target } from '../runner/targets.js';
import { ENGINE_SCENES } from '../workloads/engines.js';

/** The global that the page's script defines. */
declare const bench: typeof InPage;

const ROWS = ['matter', 'planck', 'rapier2d', 'rapier3d', 'phaser'];
const [EVERY_FRAME, SPACED] = ['every-frame', `every-${STATE_EVERY}th`];
const BUDGET = 64 * 2 ** 20;
const HEADER = [
  '',
  'Update',
  'Recording, every frame',
  `Recording, \`stateEvery: ${STATE_EVERY}\``,
  'Bytes a frame',
  `Bytes, \`stateEvery: ${STATE_EVERY}\``,
  '64 MiB hold',
  'First seek',
];
const CAPTION = `Medians of whole stretches of ${STATE_EVERY} frames. Recording is a tick less its update. The piles have 100 boxes, and Phaser runs 200 arcade
sprites in Chromium. What 64 MiB hold is reckoned from the bytes a frame, less the room for one filled stretch.`;

const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
const minutes = (count: number): string => `${count.toFixed(1)} min`;

async function measure({ row, contender }: Cell, quick: boolean): Promise<StretchFigures> {
  const options = { maxBytes: 2 ** 30, seed: 1, stateEvery: contender === SPACED ? STATE_EVERY : 1 };
  // Long enough for keyframes to be in the bytes.
  const stretches = quick ? 5 : contender === SPACED ? 60 : 15;
  if (row === 'phaser') {
    const script = await bundle('test/bench/measure/renderer-ticks.ts', { format: 'iife', globalName: 'bench' });
    const settings = [row, options, stretches] as const;
    return inChromium(script, (page) => page.evaluate((args) => bench.measureRendererStretches(...args), settings));
  }
  const rewind = createRewind(options);
  const update = rewind.loop(await ENGINE_SCENES.find(({ name }) => name === row)!.start(rewind));
  return measureStretches(rewind, { update }, stretches);
}

function report(figure: Lookup<StretchFigures>): Report {
  const lines: string[][] = [];
  const targets: Target[] = [];
  for (const row of ROWS) {
    const [full, spaced] = [EVERY_FRAME, SPACED].map((way) => (key: keyof StretchFigures) => figure(row, way, key));
    const held = (BUDGET - STATE_EVERY * spaced('bytes') * STATE_EVERY) / spaced('bytes') / 3600;
    const inFull = STATE_EVERY * (full('update') + full('recording'));
    const cells = [spaced('update'), full('recording'), spaced('recording')].map(time);
    lines.push([row, ...cells, size(full('bytes')), size(spaced('bytes')), minutes(held), time(spaced('seek'))]);
    const name = `${row}, \`stateEvery: ${STATE_EVERY}\``;
    targets.push(
      atMost(`${name}: recording ÷ update`, spaced('recording') / spaced('update'), 0.1, percent),
      atLeast(`${name}: smaller than every frame`, full('bytes') / spaced('bytes'), 25),
      atLeast(`${name}: 64 MiB hold`, held, 10, minutes),
      atMost(`${name}: first seek ÷ recording that stretch in full`, spaced('seek') / inFull, 1.5, times),
    );
  }
  return { text: captioned(CAPTION, table(HEADER, lines)), targets };
}

export const stateEvery: Section<StretchFigures> = {
  name: 'state-every',
  title: 'State for every 60th frame',
  cells: (): Cell[] => grid(ROWS, [{ name: EVERY_FRAME }, { name: SPACED }]),
  measure,
  report,
};
