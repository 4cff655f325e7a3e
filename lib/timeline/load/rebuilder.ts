import type { Layout } from '../../capture/classify/layout.js';
import { TrackedValue } from '../../capture/observe/tracked.js';
import { damaged } from '../../store/bytes.js';
import { emptyOf } from '../../store/detach.js';
import type { Dictionary } from '../../store/dictionary.js';
import { CELL_BYTES, FIRST_NODE, hasShape, isBinary, isObjectKind, Kind } from '../../store/format.js';
import { readBigInt, readText } from '../../store/text.js';
import { createView } from '../../store/views.js';

/** About what the heap spends on a rebuilt object and its entry in a Map, and on each of its slots. */
const OBJECT_BYTES = 96;
const SLOT_BYTES = 24;
/** Each of the two generations of rebuilt objects may take this share of `maxBytes`. */
const GENERATION_SHARE = 1 / 8;

/**
 * Gives a file's nodes their live values: the matched ones, and for the rest an empty object that a restore fills.
 * An object is built when a frame first needs it. A file can hold more than fits in memory, so those that have not been
 * needed for longest are forgotten, and are built anew if their frame is visited again.
 */
export class Rebuilder {
  /** By id. When `recent` is full it replaces `older`. */
  private recent = new Map<number, object>();
  private older = new Map<number, object>();
  private recentBytes = 0;
  private readonly lent = new Map<number, WeakRef<object>>();
  private frame = -1;

  /** `matched` is by id. The nodes in `lockedLate` get objects that stay unlocked. */
  constructor(
    private readonly matched: ReadonlyMap<number, unknown>,
    private readonly lockedLate: ReadonlySet<number>,
    private readonly maxBytes: number,
  ) {}

  valueOf(dictionary: Dictionary, handle: number, frame: number): unknown {
    if (frame !== this.frame) this.enterFrame(dictionary, frame);
    const kind = dictionary.kind(handle);
    if (kind === Kind.Text) return readText(dictionary, handle);
    if (kind === Kind.BigInt) return readBigInt(dictionary, handle);
    const id = dictionary.id(handle);
    const known = this.matched.get(id) ?? this.recent.get(id);
    if (known !== undefined || !hasShape(kind)) return known;
    const layout = this.matched.get(dictionary.id(dictionary.shape(handle))) as Layout;
    if (layout.policy.mode === 'copy') return undefined;
    const object = this.older.get(id) ?? this.lent.get(id)?.deref() ?? this.rebuild(dictionary, handle, layout);
    this.recent.set(id, object);
    this.recentBytes += OBJECT_BYTES + dictionary.size(handle) * (isBinary(kind) ? CELL_BYTES : SLOT_BYTES);
    return object;
  }

  /** Call it when a branch goes on from this frame. Its objects are then known for as long as anything holds them. */
  lend(dictionary: Dictionary): void {
    const { lent } = this;
    for (const [id, ref] of lent) if (!ref.deref()) lent.delete(id);
    for (let handle = FIRST_NODE; handle < dictionary.rowCount; handle++) {
      const id = dictionary.id(handle);
      const object = this.recent.get(id) ?? this.older.get(id);
      if (object && !lent.has(id)) lent.set(id, new WeakRef(object));
    }
  }

  /** Objects are forgotten only between frames, so a view never outlasts its buffer, nor a frozen object its parts. */
  private enterFrame(dictionary: Dictionary, frame: number): void {
    this.frame = frame;
    const frameBytes = dictionary.rowCount * OBJECT_BYTES + dictionary.cellCount * SLOT_BYTES;
    if (this.recentBytes > Math.max(this.maxBytes * GENERATION_SHARE, frameBytes))
      [this.older, this.recent, this.recentBytes] = [this.recent, new Map(), 0];
  }

  private rebuild(dictionary: Dictionary, handle: number, layout: Layout): object {
    const { kind, type, file } = layout;
    const object = this.build(dictionary, handle, layout);
    if (kind !== Kind.Cell && Object.getPrototypeOf(object) !== type.prototype)
      Object.setPrototypeOf(object, type.prototype);
    if (this.lockedLate.has(dictionary.id(handle))) file!.exemptions.set(object, { staysUnlocked: true });
    return object;
  }

  private build(dictionary: Dictionary, handle: number, { kind, type, viewType }: Layout): object {
    const start = dictionary.position(handle);
    const { numbers } = dictionary.cells;
    if (kind === Kind.Cell) return new TrackedValue(undefined);
    if (kind === Kind.Buffer)
      return new ArrayBuffer(Math.min(numbers[start] >>> 0, dictionary.size(handle) * CELL_BYTES));
    if (kind !== Kind.View)
      return isObjectKind(kind) && !viewType ? (Object.create(type.prototype) as object) : emptyOf(kind, viewType);
    const holder = dictionary.handleAt(start);
    const isBuffer = dictionary.kind(holder) === Kind.Buffer || dictionary.kind(holder) === Kind.External;
    const buffer = isBuffer ? this.valueOf(dictionary, holder, this.frame) : undefined;
    if (!/ArrayBuffer\]$/.test(Object.prototype.toString.call(buffer))) throw damaged('a view has no buffer');
    return createView(viewType, buffer as ArrayBuffer, numbers[start + 1], numbers[start + 2]);
  }
}
