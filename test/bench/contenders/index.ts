import { colyseus } from './colyseus.js';
import type { Contender } from './contender.js';
import { immer, travels } from './patches.js';
import { bare, clone, handCopy, json } from './snapshots.js';
import { loop, loopWithoutOutsideWrites, proxy, spaced, track, trackedOnly } from './tickback.js';

export const PEERS: readonly Contender[] = [clone, json, immer, travels, colyseus];

/** Those that meet on every workload. */
export const FIELD: readonly Contender[] = [bare, handCopy, ...PEERS, track];

const ALL = [...FIELD, proxy, trackedOnly, loop, loopWithoutOutsideWrites, spaced];

export function contenderNamed(name: string): Contender {
  const contender = ALL.find((each: Contender): boolean => each.name === name);
  if (!contender) throw new Error(`There is no contender named ${name}.`);
  return contender;
}
