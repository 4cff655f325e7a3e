import { describeBytes, TickbackError } from '../../base/errors.js';
import { appendSegment, isIdentifier, type Segment } from '../../base/path.js';
import { CELL_BYTES, FIRST_NODE, Handle, Kind, MAX_CELLS, MAX_NODES } from '../../store/format.js';
import type { StateTooLarge } from '../../store/frame-writer.js';
import { classOf, kindOf } from '../classify/class-info.js';
import { readMembers } from '../classify/members.js';
import { readProperties } from '../classify/properties.js';
import { rawOf } from '../observe/proxy.js';
import { decoratedName } from '../observe/tracked.js';
import type { Nodes } from './nodes.js';

const MAX_STEPS = 12;

/** The error for a state that has outgrown a limit. It names the largest part, which is the one to leave out. */
export function tooLarge(nodes: Nodes, fault: StateTooLarge, maxBytes: number): TickbackError {
  const { dictionary } = nodes;
  let { handle, bytes } = fault;
  for (let other = FIRST_NODE; other < dictionary.rowCount; other++) {
    if (dictionary.size(other) * CELL_BYTES > bytes) [handle, bytes] = [other, dictionary.size(other) * CELL_BYTES];
  }
  const path = livePath(nodes, handle);
  const limit = {
    budget: `maxBytes (${describeBytes(maxBytes)})`,
    cells: `the limit of ${describeBytes(MAX_CELLS * CELL_BYTES)}`,
    nodes: `the limit of ${MAX_NODES} objects and strings`,
  }[fault.limit];
  const remedy = `${fault.limit === 'budget' ? 'Raise maxBytes, or leave' : 'Leave'} parts out with the ignore or opaque option.`;
  const message = `The state is larger than ${limit}. Its largest part is ${path} (${describeBytes(bytes)}). ${remedy}`;
  return new TickbackError('STATE_TOO_LARGE', message, { path });
}

/** From the live objects, because the dictionary is half written when a limit is passed. */
function livePath({ refCounts, values }: Nodes, handle: number): string {
  const chain = [handle];
  while (chain[chain.length - 1] > Handle.Notes) chain.push(refCounts.ownerOf(chain[chain.length - 1]));
  chain.reverse();
  let path = '';
  for (let depth = 1; depth < Math.min(chain.length, MAX_STEPS); depth++) {
    const segment = segmentTo(values[chain[depth - 1]], values[chain[depth]]);
    if (segment) path = appendSegment(path, segment);
  }
  return chain[0] === Handle.Notes ? `$${path}` : path || 'the list of roots';
}

function segmentTo(parent: unknown, child: unknown): Segment | undefined {
  if (typeof parent !== 'object' && typeof parent !== 'function') return undefined;
  const owner = parent as object;
  const kind = kindOf(owner, classOf(owner)) ?? Kind.Object;
  const key = readProperties(owner, kind, {}).find(({ value }) => rawOf(value) === child)?.key;
  if (key !== undefined) return { type: 'name', name: decoratedName(key) ?? String(key) };
  const members: unknown[] = kind === Kind.Array ? (owner as unknown[]) : [];
  if (kind === Kind.Map || kind === Kind.Set) readMembers(owner, kind, members);
  const index = members.findIndex((member) => rawOf(member) === child);
  if (index < 0) return undefined;
  if (kind !== Kind.Map) return { type: 'name', name: String(index) };
  const entry = members[index & ~1];
  if (typeof entry === 'string' && isIdentifier(entry)) return { type: 'name', name: entry };
  return typeof entry === 'string' || typeof entry === 'number' ? { type: 'key', key: entry } : { type: 'all' };
}
