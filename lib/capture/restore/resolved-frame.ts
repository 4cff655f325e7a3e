import { damaged } from '../../store/bytes.js';
import type { Dictionary } from '../../store/dictionary.js';
import { BOXED, CELL_BYTES, FIRST_NODE, Flag, hasShape, isBinary, Kind } from '../../store/format.js';
import type { Layout } from '../classify/layout.js';
import type { Property } from '../classify/properties.js';
import { proxyBehind } from '../hidden/proxies.js';
import { proxyFor, proxyOf } from '../observe/proxy.js';
import type { Contents } from './contents.js';

/** A recorded frame, and the live value of each of its handles. */
export class ResolvedFrame {
  constructor(
    readonly dictionary: Dictionary,
    readonly valueOf: (handle: number) => unknown,
    /** What `valueOf` gives, as a list by handle. Only a frame whose values were all looked up at once has it. */
    readonly values?: readonly unknown[],
  ) {}

  static of(dictionary: Dictionary, values: readonly unknown[]): ResolvedFrame {
    return new ResolvedFrame(dictionary, (handle) => values[handle], values);
  }

  layoutOf(handle: number): Layout {
    return this.valueOf(this.dictionary.shape(handle)) as Layout;
  }

  slot(position: number): unknown {
    const { words, numbers } = this.dictionary.cells;
    if (numbers[position] === numbers[position]) return this.dictionary.numberAt(position);
    const handle = words[position * 2];
    const value = this.valueOf(handle);
    if (words[position * 2 + 1] === BOXED) return value;
    if (handle < FIRST_NODE || !hasShape(this.dictionary.kind(handle))) throw damaged('a proxy has no object');
    const gamesProxy = proxyBehind(value);
    if (gamesProxy) return gamesProxy;
    // In the middle of a frame, a node may have a shape that a later op creates.
    const layout = this.layoutOf(handle) as Layout | undefined;
    return layout ? proxyFor(value as object, layout.policy, true) : (proxyOf(value) ?? value);
  }

  /** Lists a slot, and every slot of the rewind's own copies that it reaches. `holder` is the node that has the slot. */
  *copySlots(position: number): Generator<{ position: number; holder: number }> {
    const { dictionary } = this;
    yield { position, holder: -1 };
    const reached = new Set([dictionary.handleAt(position)]);
    for (const holder of reached) {
      if (holder < 0 || !hasShape(dictionary.kind(holder)) || this.layoutOf(holder).policy.mode !== 'copy') continue;
      const start = dictionary.position(holder);
      for (let at = start; at < start + dictionary.slots(holder); at++) {
        reached.add(dictionary.handleAt(at));
        yield { position: at, holder };
      }
    }
  }

  /** The `bytes` of the result are not copied, so they change when the dictionary does. */
  contents(handle: number): Contents {
    const { dictionary } = this;
    const { kind, keys, flags, type, self, lock: recordedLock, file } = this.layoutOf(handle);
    const prototype = self ? (Object.getPrototypeOf(self) as object | null) : type.prototype;
    const start = dictionary.position(handle);
    const end = start + dictionary.slots(handle);
    if (isBinary(kind)) {
      const length = dictionary.cells.numbers[end - 1];
      const hasBytes = kind === Kind.Buffer || end < start + dictionary.size(handle);
      const bytes = hasBytes ? dictionary.cells.bytes.subarray(end * CELL_BYTES, end * CELL_BYTES + length) : undefined;
      return { kind, prototype, properties: [], members: [], bytes };
    }
    const { gained, staysUnlocked } = file?.exemptions.get(this.valueOf(handle) as object) ?? {};
    const [lock, mask] = staysUnlocked ? [undefined, ~Flag.Permanent] : [recordedLock, ~0];
    const fields = keys.map((key, index) => ({ key, flags: flags[index] & mask, value: this.slot(start + index) }));
    const members: unknown[] = [];
    for (let position = start + keys.length; position < end; position++) members.push(this.slot(position));
    if (kind !== Kind.Table && kind !== Kind.Sparse)
      return { kind, prototype, properties: fields, members, lock, gained };
    const entries: Property[] = [];
    for (let at = kind === Kind.Sparse ? 2 : 0; at < members.length; at += 2) {
      entries.push({ key: String(members[at]), flags: 0, value: members[at + 1] });
    }
    const length = kind === Kind.Sparse ? [members[1]] : [];
    return { kind, prototype, properties: entries.concat(fields), members: length, lock };
  }
}
