import { parsePath, type Path } from '../base/path.js';
import type { MovingView } from '../recording/frame-view.js';
import { childrenOf } from '../recording/query/value-ref.js';
import { BY_HOOK, NO_UPDATE, outsideReason } from '../recording/query/writes/tick.js';
import { hasFields, Kind, Op } from '../store/format.js';
import { Node, type Value } from '../store/node-reader.js';

/** A change that was found at or under the path `asked`. */
export interface FoundChange {
  readonly asked: string;
  readonly path: string;
  readonly frame: number;
  readonly isRemoval: boolean;
}

/** What a watchpoint must watch in order to see a change. */
export interface WatchTarget {
  readonly path: Path;
  /** The change is in the object at the path: a list's order or members, a Date's time. */
  readonly isInside: boolean;
  /** It is one member's going or coming, whatever moves the others. The index is from before the update, or after it. */
  readonly member?: { readonly index: number; readonly isRemoval: boolean };
}

/** What a path holds in one phase of a frame. */
interface Reading {
  readonly identity: string;
  readonly contents: string;
  /** Those of a list or a Set that are told apart by what they are, not by where, each with its index. */
  readonly members: ReadonlyMap<string, number>;
}

/** Follows a change through the phases of the frame after `view`. If the update did not make it, returns a sentence on what did. */
export function watchTargetOf(view: MovingView, { asked, path: text, isRemoval }: FoundChange): WatchTarget | string {
  const path = parsePath(text);
  const ownerPath = path.length > parsePath(asked).length ? path.slice(0, -1) : undefined;
  const values: Reading[] = [];
  const owners: Reading[] = [];
  function read(): void {
    values.push(readingOf(view, path));
    if (ownerPath) owners.push(readingOf(view, ownerPath));
  }
  read();
  if (view.cursor.advance() !== Op.UpdateStart) return NO_UPDATE;
  read();
  const hasHooks = view.cursor.advance() === Op.UpdateEnd;
  read();
  if (hasHooks) view.cursor.advance();
  read();

  const isInside = values[0].identity === values[3].identity;
  const { identity } = values[isRemoval ? 0 : 3];
  const isMember = ownerPath && owners[0].members.has(identity) !== owners[3].members.has(identity);
  const [first, atStart, atEnd, last] = values.map((value, at) =>
    isMember ? owners[at].members.has(identity) : value.identity + (isInside ? value.contents : ''),
  );
  if (last !== atEnd) return BY_HOOK;
  if (atStart === atEnd && first !== atStart) return outsideReason(view);
  if (!isMember) return { path, isInside };
  return {
    path: ownerPath,
    isInside: true,
    member: { index: owners[isRemoval ? 1 : 2].members.get(identity)!, isRemoval },
  };
}

function readingOf(view: MovingView, path: Path): Reading {
  const { reader } = view;
  const [ref] = view.resolve(path);
  const node = ref?.value;
  const members = new Map<string, number>();
  if (!(node instanceof Node) || !hasFields(reader.kind(node)))
    return { identity: ref ? tokenOf(node) : '', contents: '', members };
  const kind = reader.kind(node);
  const keepsIdentity = kind === Kind.Array && reader.shape(node).mode !== 'copy';
  const entries = childrenOf(reader, ref).map(({ entry, value }) => {
    const isMember = value instanceof Node ? keepsIdentity || kind === Kind.Set : kind === Kind.Set;
    if (isMember && entry!.via === 'index') members.set(tokenOf(value), entry!.key as number);
    return [tokenOf(entry!.key), tokenOf(entry!.value)];
  });
  return {
    identity: tokenOf(node),
    contents: JSON.stringify([entries, kind === Kind.Date && reader.time(node)]),
    members,
  };
}

function tokenOf(value: Value): string {
  return value instanceof Node ? `#${value.id}` : `${typeof value} ${Object.is(value, -0) ? '-0' : String(value)}`;
}
