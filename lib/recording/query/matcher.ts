import { describeExternal } from '../../store/detach.js';
import { Kind } from '../../store/format.js';
import { Node, type NodeReader, type Value } from '../../store/node-reader.js';
import type { FrameView } from '../frame-view.js';
import type { ValueRef } from './value-ref.js';

/** A value in the earlier frame and its counterpart in the later one. One of them may be missing. */
export type Pair = readonly [before: ValueRef | undefined, after: ValueRef | undefined];

export interface PairedChildren {
  /** The same member, field or entry in both frames. */
  readonly kept: Pair[];
  /** The rest. A member that took another's index is paired with it, and any other stands alone. */
  readonly replaced: Pair[];
  /** Whether all were kept, and in the same order. */
  readonly isInOrder: boolean;
}

type KeyOf = (view: FrameView, ref: ValueRef) => unknown;

const NEGATIVE_ZERO = Symbol('-0');

/** Decides which values of two frames are the same thing: by id within one history, and by position between two. */
export class Matcher {
  private readonly sharesIds: boolean;

  constructor(
    private readonly before: FrameView,
    private readonly after: FrameView,
  ) {
    this.sharesIds = before.source === after.source;
  }

  /** What makes two values the same thing, though an object's contents may differ. */
  identity(view: FrameView, value: Value): unknown {
    if (!(value instanceof Node))
      return Object.is(value, -0) ? NEGATIVE_ZERO : typeof value === 'string' ? `"${value}` : value;
    const { reader } = view;
    if (reader.kind(value) === Kind.External)
      return (this.sharesIds && view.reference(value)) || describeExternal(reader, value);
    return this.sharesIds ? `#${value.id}` : `.${familyOf(reader, value)}`;
  }

  /** `owner` is what holds `nows` in the later frame. */
  pairChildren(olds: readonly ValueRef[], nows: readonly ValueRef[], owner: Value): PairedChildren {
    const { before, after, sharesIds } = this;
    const isSet = owner instanceof Node && after.reader.kind(owner) === Kind.Set;
    const slot: KeyOf = (view, { entry }) =>
      entry!.via === 'field' && typeof entry!.key === 'string' ? entry!.key : this.identity(view, entry!.key);
    const member: KeyOf = (view, ref) => {
      const moves = ref.entry!.via === 'index' && (isSet || (sharesIds && isObject(view.reader, ref.value)));
      return moves ? this.identity(view, ref.value) : slot(view, ref);
    };
    const isInOrder =
      olds.length === nows.length &&
      olds.every((old, index) => Object.is(member(before, old), member(after, nows[index])));
    if (isInOrder) return { kept: olds.map((old, index) => [old, nows[index]]), replaced: [], isInOrder };
    const pairs = this.pairBy(olds, nows, member);
    const unpaired = pairs.filter(([old, now]) => !old || !now);
    const [gone, come] = [0, 1].map((side) => unpaired.flatMap((pair) => pair[side] ?? []));
    const replaced = isSet ? unpaired : this.pairBy(gone, come, slot);
    return { kept: pairs.filter(([old, now]) => old && now), replaced, isInOrder };
  }

  private pairBy(olds: readonly ValueRef[], nows: readonly ValueRef[], keyOf: KeyOf): Pair[] {
    const waiting = new Map<unknown, ValueRef[]>();
    for (let index = olds.length - 1; index >= 0; index--) {
      const key = keyOf(this.before, olds[index]);
      if (!waiting.get(key)?.push(olds[index])) waiting.set(key, [olds[index]]);
    }
    const pairs = nows.map((now): Pair => [waiting.get(keyOf(this.after, now))?.pop(), now]);
    const paired = new Set(pairs.map(([old]) => old));
    return [...olds.filter((old) => !paired.has(old)).map((old): Pair => [old, undefined]), ...pairs];
  }
}

export function isObject(reader: NodeReader, value: Value): boolean {
  return value instanceof Node && reader.kind(value) !== Kind.External;
}

/** How a node is stored is no difference. */
function familyOf(reader: NodeReader, node: Node): string {
  const kind = reader.kind(node);
  return `${kind === Kind.Table ? Kind.Object : kind === Kind.Sparse ? Kind.Array : kind}${reader.className(node)}`;
}
