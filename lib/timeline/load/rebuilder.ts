import type { Layout } from '../../capture/classify/layout.js';
import { TrackedValue } from '../../capture/observe/tracked.js';
import { damaged } from '../../store/bytes.js';
import { emptyOf } from '../../store/detach.js';
import type { Dictionary } from '../../store/dictionary.js';
import { CELL_BYTES, hasShape, isObjectKind, Kind } from '../../store/format.js';
import { readText } from '../../store/text.js';
import { createView } from '../../store/views.js';

/** Gives a file's nodes their live values: the matched ones, and for the rest an empty object that a restore fills. */
export class Rebuilder {
  /** By id. An object is built when a frame first needs it, and is the same one from then on. */
  constructor(private readonly values: Map<number, unknown>) {}

  valueOf(dictionary: Dictionary, handle: number): unknown {
    const kind = dictionary.kind(handle);
    if (kind === Kind.Text) return readText(dictionary, handle);
    if (kind === Kind.BigInt) return BigInt(readText(dictionary, handle));
    const id = dictionary.id(handle);
    if (!hasShape(kind) || this.values.has(id)) return this.values.get(id);
    const layout = this.values.get(dictionary.id(dictionary.shape(handle))) as Layout;
    if (layout.policy.mode === 'copy') return undefined;
    const object = this.build(dictionary, handle, layout);
    if (kind !== Kind.Cell && Object.getPrototypeOf(object) !== layout.type.prototype)
      Object.setPrototypeOf(object, layout.type.prototype);
    this.values.set(id, object);
    return object;
  }

  private build(dictionary: Dictionary, handle: number, { kind, type, viewType }: Layout): object {
    const start = dictionary.position(handle);
    const { numbers } = dictionary.cells;
    if (kind === Kind.Cell) return new TrackedValue(undefined);
    if (kind === Kind.Buffer)
      return new ArrayBuffer(Math.min(numbers[start] >>> 0, dictionary.size(handle) * CELL_BYTES));
    if (kind !== Kind.View) return isObjectKind(kind) ? (Object.create(type.prototype) as object) : emptyOf(kind);
    const holder = dictionary.handleAt(start);
    const isBuffer = dictionary.kind(holder) === Kind.Buffer || dictionary.kind(holder) === Kind.External;
    const buffer = isBuffer ? this.valueOf(dictionary, holder) : undefined;
    if (!/ArrayBuffer\]$/.test(Object.prototype.toString.call(buffer))) throw damaged('a view has no buffer');
    return createView(viewType, buffer as ArrayBuffer, numbers[start + 1], numbers[start + 2]);
  }
}
