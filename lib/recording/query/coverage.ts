import { describeExternal } from '../../store/detach.js';
import { ROW_BYTES } from '../../store/dictionary.js';
import { CELL_BYTES, External, Kind } from '../../store/format.js';
import { Node, type NodeReader } from '../../store/node-reader.js';
import type { RootCoverage } from '../types.js';
import { childrenOf, pathOf, topOf } from './value-ref.js';
import { walk } from './walk.js';

const REASONS = new Map<External, RootCoverage['notEntered'][number]['reason']>([
  [External.Function, 'function'],
  [External.Host, 'host'],
  [External.Opaque, 'opaque'],
  [External.Accessor, 'getter'],
]);

/** Each function, host object or class is listed once, at its shortest path. */
export function coverageOf(reader: NodeReader): RootCoverage[] {
  const seen = new Set<Node>();
  return childrenOf(reader, topOf(reader)).map((root) => {
    const coverage: RootCoverage = { root: String(root.entry!.key), objects: 0, bytes: 0, notEntered: [] };
    for (const ref of walk(reader, root, seen)) {
      const node = ref.value;
      if (reader.kind(node) === Kind.External) {
        const reason = REASONS.get(reader.external(node).type);
        if (reason)
          coverage.notEntered.push({ path: pathOf(reader, ref), reason, name: describeExternal(reader, node) });
        continue;
      }
      coverage.objects++;
      const buffer = reader.kind(node) === Kind.View ? reader.slotOf(node, 0) : undefined;
      for (const part of buffer instanceof Node && !seen.has(buffer) ? [node, buffer] : [node]) {
        seen.add(part);
        coverage.bytes += ROW_BYTES + reader.dictionary.size(part.handle) * CELL_BYTES;
      }
      const { prototype } = reader.shape(node);
      if (!prototype || seen.has(prototype) || reader.external(prototype).detail !== true) continue;
      seen.add(prototype);
      coverage.notEntered.push({ path: pathOf(reader, ref), reason: 'private', name: reader.className(node) });
    }
    return coverage;
  });
}
