import { formatPath, parsePath } from '../../base/path.js';
import { countNaNs } from '../../recording/query/condition.js';
import { childrenOf, pathOf } from '../../recording/query/value-ref.js';
import { walk } from '../../recording/query/walk.js';
import type { Dictionary } from '../../store/dictionary.js';
import { Handle, holdsValues, Kind } from '../../store/format.js';
import { NodeReader } from '../../store/node-reader.js';

const NONE: readonly string[] = [];
const MAX_PATHS = 16;

/** Finds NaNs where the first state had none. Some engines keep a NaN for good, and that is no failure. */
export class NewNaNs {
  private reader: NodeReader;
  private readonly harmless = new Set<string>();
  /** By node id, how many NaNs it had when none was new. It saves a walk of the state. */
  private counts = new Map<number, number>();

  /** `dictionary` holds the first state. */
  constructor(dictionary: Dictionary) {
    this.reader = new NodeReader(dictionary);
    for (const path of this.paths(Infinity)) this.harmless.add(path);
  }

  /** Their paths, nearest to the roots first, with `*` for each index. */
  find(dictionary: Dictionary): readonly string[] {
    // A node's id means nothing in another dictionary.
    if (dictionary !== this.reader.dictionary) [this.reader, this.counts] = [new NodeReader(dictionary), new Map()];
    const { reader } = this;
    let counts: Map<number, number> | undefined;
    let hasMore = false;
    for (let handle = Handle.Notes + 1; handle < dictionary.rowCount; handle++) {
      const count = countNaNs(reader, handle);
      if (count === 0) continue;
      (counts ??= new Map()).set(dictionary.id(handle), count);
      hasMore ||= count > (this.counts.get(dictionary.id(handle)) ?? 0);
    }
    const paths = hasMore ? this.paths(MAX_PATHS) : NONE;
    if (counts && paths.length === 0) this.counts = counts;
    return paths;
  }

  private paths(limit: number): string[] {
    const { reader } = this;
    const paths = new Set<string>();
    for (const ref of walk(reader)) {
      const kind = reader.kind(ref.value);
      const hasNumbers = kind === Kind.View ? countNaNs(reader, ref.value.handle) > 0 : holdsValues(kind);
      for (const child of hasNumbers ? childrenOf(reader, ref) : []) {
        const path = Number.isNaN(child.value) ? withoutIndexes(pathOf(reader, child)) : undefined;
        if (path && !this.harmless.has(path)) paths.add(path);
      }
      if (paths.size >= limit) break;
    }
    return [...paths];
  }
}

/** The same path for each member of a list, and for each entity of a Map. */
export function withoutIndexes(text: string): string {
  const path = parsePath(text).map((segment) => {
    const key = segment.type === 'name' ? segment.name : segment.type === 'key' ? String(segment.key) : '0';
    return /^\d+$/.test(key) ? ({ type: 'all' } as const) : segment;
  });
  return formatPath(path);
}
