import type { Contender } from '../contenders/contender.js';
import { PEERS } from '../contenders/index.js';
import { immer } from '../contenders/patches.js';
import { clone, json } from '../contenders/snapshots.js';
import { proxy, spaced, track, trackedOnly } from '../contenders/tickback.js';
import type { Measurement } from '../measure/in-node.js';
import { time } from '../runner/format.js';
import type { Cell, Lookup } from '../runner/section.js';
import { atLeast, atMost, type Target } from '../runner/targets.js';

type Figure = Lookup<Measurement>;

/** How many times faster and smaller tickback must be than the best peer. */
interface Lead {
  row: string;
  way: Contender;
  faster: number;
  smaller?: number;
  /** Sets the speed against this peer, in place of the best. */
  rival?: Contender;
  /** Compares recording alone, without the update. */
  part?: 'record';
}

/** These are also played with `stateEvery`. */
export const SPACED_ROWS = ['dense', 'noisy', 'churn', 'columns', 'fresh'];

const LEADS: readonly Lead[] = [
  { row: 'small', way: track, faster: 3, smaller: 4 },
  { row: 'sparse', way: trackedOnly, faster: 3, smaller: 12 },
  { row: 'sparse', way: proxy, faster: 5, rival: immer, smaller: 12 },
  { row: 'sparse', way: track, faster: 10, rival: json, smaller: 12 },
  { row: 'dense', way: track, faster: 5, smaller: 8 },
  { row: 'noisy', way: track, faster: 4, smaller: 1.4 },
  { row: 'churn', way: track, faster: 4, smaller: 3 },
  { row: 'columns', way: track, faster: 3, smaller: 12 },
  { row: 'fresh', way: track, faster: 2 },
  { row: 'matter', way: track, faster: 8, rival: clone, part: 'record', smaller: 10 },
  ...SPACED_ROWS.map((row): Lead => ({ row, way: spaced, faster: 10, smaller: 10 })),
];

/** Runs differ by less than this, so a peer further behind cannot turn out to be the best. */
const WITHIN_REACH = 2;
/** Ten times the state, and half as much again for the caches that it no longer fits. */
const IN_STEP = 15;

function bestPeer(score: (peer: string) => number): string | undefined {
  const measured = PEERS.map(({ name }: Contender): string => name).filter(
    (name): boolean => !Number.isNaN(score(name)),
  );
  return measured.sort((left: string, right: string): number => score(left) - score(right))[0];
}

function isNearTheBest(peer: string, score: (peer: string) => number): boolean {
  return score(peer) <= WITHIN_REACH * score(bestPeer(score) ?? peer);
}

/** Whether a peer's speed is, or may be, in a target. Its size is the same each round. */
export function decidesATarget({ row, contender }: Cell, figure: Figure): boolean {
  return LEADS.filter((lead: Lead): boolean => lead.row === row).some(({ rival }: Lead): boolean =>
    rival ? rival.name === contender : isNearTheBest(contender, (peer: string): number => figure(row, peer, 'tick')),
  );
}

/** The larger of the two counts, so that neither memory set aside ahead nor a low estimate can flatter it. */
export function bytesPerFrame(figure: Figure, row: string, { name }: Contender): number {
  return Math.max(figure(row, name, 'bytesPerFrame'), figure(row, name, 'ownBytesPerFrame'));
}

function leadTargets({ row, way, faster, smaller, rival, part }: Lead, figure: Figure): Target[] {
  const speed = (name: string): number => figure(row, name, part ?? 'tick');
  const bytes = (name: string): number => figure(row, name, 'bytesPerFrame');
  const fastest = rival?.name ?? bestPeer(speed) ?? '';
  const smallest = bestPeer(bytes) ?? '';
  const subject = [row, ...(way === track ? [] : [way.name]), ...(part ? ['`record()` alone'] : [])].join(', ');
  const targets = [atLeast(`${subject}: faster than ${fastest}`, speed(fastest) / speed(way.name), faster)];
  if (smaller === undefined) return targets;
  const ratio = bytes(smallest) / bytesPerFrame(figure, row, way);
  return [...targets, atLeast(`${part ? row : subject}: smaller than ${smallest}`, ratio, smaller)];
}

export function workloadTargets(figure: Figure): Target[] {
  const own = (row: string, key: keyof Measurement): number => figure(row, track.name, key);
  const bytes = (row: string): number => bytesPerFrame(figure, row, track);
  const seeking = (row: string): Target =>
    atMost(`${row}: random seek ÷ tick`, own(row, 'seek') / own(row, 'tick'), 25);
  return [
    ...LEADS.flatMap((lead: Lead): Target[] => leadTargets(lead, figure)),
    atMost("matter: `record()` ÷ the engine's step", own('matter', 'record') / own('matter', 'update'), 1.25),
    atMost('small-50: tick', own('small-50', 'tick'), 10, time),
    ...['dense', 'columns'].map(seeking),
    atMost('dense: 99th percentile ÷ median', own('dense', 'p99') / own('dense', 'tick'), 3),
    atMost('dense-100k ÷ dense: tick', own('dense-100k', 'tick') / own('dense', 'tick'), IN_STEP),
    atMost('dense-100k ÷ dense: bytes a frame', bytes('dense-100k') / bytes('dense'), IN_STEP),
  ];
}
