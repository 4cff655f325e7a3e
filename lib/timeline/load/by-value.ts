// A game's constants must never be overwritten, and it compares them by identity. Their paths change in play, as a
// player swaps one weapon for another, so they are matched by their values where that is safe.
import type { Task } from '../../base/task.js';
import { FROZEN } from '../../capture/classify/properties.js';
import { Flag, Kind } from '../../store/format.js';
import { Node, type NodeReader } from '../../store/node-reader.js';
import { type Holders, holdersIn } from './holders.js';
import { isSmallData, type Steadiness } from './steadiness.js';

/** What these passes need of the matcher that runs them. */
interface Matching {
  readonly file: NodeReader;
  readonly live: NodeReader;
  readonly values: ReadonlyMap<number, unknown>;
  readonly steadiness: Steadiness;
  isTaken(partner: Node): boolean;
  takeEqual(node: Node, partner: Node, rule: 'frozen' | 'data'): boolean;
}

const NODES_PER_STEP = 256;
/** Equal signatures can still differ further down. This bounds how many are tried for one node. */
const MAX_TRIES = 8;
/** A site with more different objects than this holds entities, and not constants. */
const MAX_CONSTANTS_PER_SITE = 256;

/** Whether an object can never change. Older files show that only by the flags of its keys. */
export function isFrozen(reader: NodeReader, node: Node): boolean {
  const kind = reader.kind(node);
  if (kind !== Kind.Object && kind !== Kind.Array) return false;
  const { lock, flags } = reader.shape(node);
  const isFixed = (flag: number): boolean => (flag & (FROZEN | Flag.Decorated)) === FROZEN;
  return lock === 'frozen' || (kind === Kind.Object && flags.length > 0 && flags.every(isFixed));
}

/** Whether two objects have the same keys and primitive values, and hold objects in the same slots. */
export function haveSameValues(file: NodeReader, node: Node, live: NodeReader, partner: Node): boolean {
  const count = file.entryCount(node);
  if (count !== live.entryCount(partner)) return false;
  const same = (a: unknown, b: unknown): boolean => (a instanceof Node ? b instanceof Node : Object.is(a, b));
  for (let index = 0; index < count; index++) {
    const [ours, theirs] = [file.entry(node, index), live.entry(partner, index)];
    if (!same(ours.key, theirs.key) || !same(ours.value, theirs.value)) return false;
  }
  return true;
}

/**
 * For a game that nobody has played yet: matches each unchanging node of the current frame with the only live object
 * that has its values at its site.
 */
export function* matchUnchanged(matcher: Matching, liveHolders: Map<Node, Holders>): Task<void> {
  const { file, live, steadiness } = matcher;
  const isWanted = (node: Node): boolean => !steadiness.hasChanged(node.id) && !matcher.values.has(node.id);
  const ours = yield* groupBySignature(file, withoutCrowds(yield* holdersIn(file)), isWanted, true);
  if (ours.size === 0) return;
  const theirs = yield* groupBySignature(live, withoutCrowds(liveHolders), () => true, true);
  for (const [signature, nodes] of ours) {
    const partners = theirs.get(signature);
    if (nodes.length === 1 && partners?.length === 1) yield void matcher.takeEqual(nodes[0], partners[0], 'data');
  }
}

/** Matches each frozen node of the current frame that is left over with an equal frozen object anywhere in the game. */
export function* matchFrozen(matcher: Matching, liveHolders: Map<Node, Holders>): Task<void> {
  const { file, live } = matcher;
  const isFree = (node: Node): boolean => isFrozen(live, node) && !matcher.isTaken(node);
  const theirs = yield* groupBySignature(live, liveHolders, isFree, false);
  if (theirs.size === 0) return;
  const isWanted = (node: Node): boolean => isFrozen(file, node) && !matcher.values.has(node.id);
  for (const [signature, nodes] of yield* groupBySignature(file, yield* holdersIn(file), isWanted, false)) {
    const partners = theirs.get(signature) ?? [];
    for (const node of nodes) {
      const index = partners.slice(-MAX_TRIES).findIndex((partner) => matcher.takeEqual(node, partner, 'frozen'));
      if (index >= 0) partners.splice(Math.max(0, partners.length - MAX_TRIES) + index, 1);
      yield;
    }
  }
}

function withoutCrowds(holders: Map<Node, Holders>): Map<Node, Holders> {
  const counts = new Map<string, number>();
  for (const { site } of holders.values()) counts.set(site, (counts.get(site) ?? 0) + 1);
  return new Map([...holders].filter(([, { site }]) => counts.get(site)! <= MAX_CONSTANTS_PER_SITE));
}

function* groupBySignature(
  reader: NodeReader,
  holders: Map<Node, Holders>,
  isWanted: (node: Node) => boolean,
  bySite: boolean,
): Task<Map<string, Node[]>> {
  const groups = new Map<string, Node[]>();
  let count = 0;
  for (const [node, { site }] of holders) {
    if (++count % NODES_PER_STEP === 0) yield;
    if (!isSmallData(reader.dictionary, node.handle) || !isWritten(reader, node) || !isWanted(node)) continue;
    let signature = bySite ? site : '';
    for (let index = 0; index < reader.entryCount(node); index++) {
      const { key, value } = reader.entry(node, index);
      signature += ` ${briefly(key)} ${briefly(value)}`;
    }
    if (groups.get(signature)?.push(node) === undefined) groups.set(signature, [node]);
  }
  return groups;
}

function briefly(value: unknown): string {
  return value instanceof Node ? '' : String(value).slice(0, 64);
}

/** The rewind's copies and a store's old states are never written, so a file's get objects of their own. */
export function isWritten(reader: NodeReader, node: Node): boolean {
  const { mode } = reader.shape(node);
  return reader.kind(node) === Kind.Cell || (mode !== 'copy' && mode !== 'immutable');
}
