import type { Contender } from '../contenders/contender.js';
import { FIELD, PEERS, contenderNamed } from '../contenders/index.js';
import { immer, travels } from '../contenders/patches.js';
import { bare, handCopy } from '../contenders/snapshots.js';
import { proxy, spaced, track, trackedOnly } from '../contenders/tickback.js';
import { measureInNode, type Measurement } from '../measure/in-node.js';
import { MISSING, captioned, size, table, time, times, whole } from '../runner/format.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';
import { dense100k, sparse } from '../workloads/crowds.js';
import { WORKLOADS, workloadNamed } from '../workloads/index.js';
import { matter } from '../workloads/matter.js';
import { small, small50 } from '../workloads/small.js';
import type { Workload } from '../workloads/workload.js';
import { bytesPerFrame, decidesATarget, SPACED_ROWS, workloadTargets } from './workload-targets.js';

const LEGEND = `A tick is the update and its recording; "bare" records nothing. Memory is what stays after a full collection,
on the JS heap and outside it, keyframes and retained objects included. Fixed memory and allocation are beyond the bare
game's. immer and colyseus keep a keyframe every 60 frames. Peers restore a copy, and tickback the live objects.
Slow peers are cut short by time: under 60 ticks may hold no keyframe, and a 99th percentile needs 100.
What decides no target runs one round.`;

const HEADER = ['', 'Tick', '99th pct', 'Bytes a frame', 'Fixed', 'Seek', 'Worst step back', 'Ticks timed'];
const OWN_HEADER = [
  '',
  'Bytes a frame',
  'By `history.bytes`',
  'Frames evicted',
  'Allocated a tick',
  'Bare game allocates',
];

function contendersOn(workload: Workload): readonly Contender[] {
  if (SPACED_ROWS.includes(workload.name)) return [...FIELD, spaced];
  return workload === sparse ? [...FIELD, proxy, trackedOnly] : FIELD;
}

/** A quick run leaves out the slowest cells, on which no target depends. */
function isQuick(workload: Workload, contender: Contender): boolean {
  if (workload === dense100k || workload === small50) return contender.role !== 'peer';
  return workload === small || workload === sparse || (contender !== immer && contender !== travels);
}

function cellsOf(workload: Workload, quick: boolean): Cell[] {
  const runs = (each: Contender): boolean => !each.obstacle?.(workload) && (!quick || isQuick(workload, each));
  return grid([workload.name], contendersOn(workload).filter(runs));
}

function beyondBare(figure: Lookup<Measurement>, row: string, name: string, key: keyof Measurement): string {
  return name === bare.name ? MISSING : size(Math.max(0, figure(row, name, key) - figure(row, bare.name, key)));
}

function describeWorkload(workload: Workload, figure: Lookup<Measurement>): string[] {
  const row = workload.name;
  const rows = contendersOn(workload).map(({ name }: Contender): string[] => [
    name,
    time(figure(row, name, 'tick')),
    time(figure(row, name, 'p99')),
    size(figure(row, name, 'bytesPerFrame')),
    beyondBare(figure, row, name, 'fixedBytes'),
    time(figure(row, name, 'seek')),
    time(figure(row, name, 'stepBack')),
    whole(figure(row, name, 'ticksTimed')),
  ]);
  const notes = contendersOn(workload).flatMap(({ name, obstacle }: Contender): string[] => {
    const reason = obstacle?.(workload);
    return reason ? [`- ${name}: n/a, ${reason}.`] : [];
  });
  if (workload.maxBytes) notes.push(`- tickback runs with \`maxBytes\` raised to ${workload.maxBytes / 2 ** 20} MiB.`);
  return captioned(`### ${row}`, table(HEADER, rows), notes.join('\n'));
}

function describeEngine(figure: Lookup<Measurement>): string[] {
  const rows = FIELD.filter((each: Contender): boolean => each !== bare).map(({ name }: Contender): string[] => {
    const step = figure(matter.name, name, 'update');
    const record = figure(matter.name, name, 'record');
    return [name, time(step), time(record), times(record / step)];
  });
  return captioned(
    "### matter: recording apart from the engine's step",
    table(['', 'Step', 'Record', 'Record ÷ step'], rows),
  );
}

function describeOwnMemory(figure: Lookup<Measurement>): string[] {
  const rows = WORKLOADS.flatMap(({ name: row }: Workload): string[][] =>
    [track, proxy, trackedOnly]
      .filter(({ name }: Contender): boolean => !Number.isNaN(figure(row, name, 'tick')))
      .map(({ name }: Contender): string[] => [
        name === track.name ? row : `${row}, ${name}`,
        size(figure(row, name, 'bytesPerFrame')),
        size(figure(row, name, 'ownBytesPerFrame')),
        whole(figure(row, name, 'evicted')),
        beyondBare(figure, row, name, 'allocatedPerTick'),
        size(figure(row, bare.name, 'allocatedPerTick')),
      ]),
  );
  return captioned("### tickback's memory", table(OWN_HEADER, rows), 'Size targets take the larger of the two counts.');
}

/** A column for each contender, and a row for each workload and each of tickback's other ways in. */
function summarize(figure: Lookup<Measurement>): string[] {
  const ways = WORKLOADS.flatMap((workload: Workload) =>
    contendersOn(workload)
      .filter(({ role }: Contender): boolean => role === 'tickback')
      .map((way) => ({
        row: workload.name,
        way,
        title: workload.name + way.name.replace(/^tickback-?/, way === track ? '' : ', '),
      })),
  );
  const beside = (others: readonly Contender[], show: (row: string, contender: Contender) => string): string =>
    table(
      ['', track.name, ...others.map(({ name }) => name)],
      ways.map(({ row, way, title }) => [title, show(row, way), ...others.map((other) => show(row, other))]),
    );
  const bytes = (row: string, contender: Contender): number =>
    contender.role === 'tickback'
      ? bytesPerFrame(figure, row, contender)
      : figure(row, contender.name, 'bytesPerFrame');
  const costs = ways.map(({ row, way: { name }, title }): string[] => [
    title,
    time(figure(row, name, 'p99')),
    beyondBare(figure, row, name, 'allocatedPerTick'),
    beyondBare(figure, row, name, 'fixedBytes'),
    time(figure(row, name, 'seek')),
    time(figure(row, name, 'stepBack')),
  ]);
  return [
    'The median time of an update with its recording. "bare" records nothing. With `stateEvery` it is a sixtieth of 60 ticks.',
    beside([bare, handCopy, ...PEERS], (row, { name }) => time(figure(row, name, 'tick'))),
    "Bytes kept a frame, with keyframes and despawned objects. For tickback it is the larger of the heap's growth and `history.bytes`.",
    beside([handCopy, ...PEERS], (row, contender) => size(bytes(row, contender))),
    "tickback's other costs:",
    table(
      ['', '99th percentile of a tick', 'Allocated a tick', 'Fixed memory', 'Random seek', 'Worst step back'],
      costs,
    ),
  ];
}

export const workloads: Section<Measurement> = {
  name: 'workloads',
  title: 'Workloads',
  cells: (quick: boolean): Cell[] => WORKLOADS.flatMap((workload: Workload): Cell[] => cellsOf(workload, quick)),
  measure: ({ row, contender }: Cell, quick: boolean): Measurement =>
    measureInNode(workloadNamed(row), contenderNamed(contender), quick),
  repeats: (cell: Cell, figure: Lookup<Measurement>): boolean =>
    contenderNamed(cell.contender).role === 'tickback' || decidesATarget(cell, figure),
  report: (figure: Lookup<Measurement>): Report => ({
    text: [
      LEGEND,
      ...WORKLOADS.flatMap((workload: Workload): string[] => describeWorkload(workload, figure)),
      ...describeEngine(figure),
      ...describeOwnMemory(figure),
    ],
    summary: summarize(figure),
    targets: workloadTargets(figure),
  }),
};
