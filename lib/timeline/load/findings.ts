import type { Task } from '../../base/task.js';
import type { FrameView } from '../../recording/frame-view.js';
import { pathOf, type ValueRef } from '../../recording/query/value-ref.js';
import { walk } from '../../recording/query/walk.js';
import { hasShape } from '../../store/format.js';
import type { Node } from '../../store/node-reader.js';

const MAX_EXAMPLES = 3;

/** Something that a load has to tell the user. */
export interface Finding<Cause> {
  readonly cause: Cause;
  /** In words, such as `the class Orc`. */
  readonly subject: string;
  readonly node?: Node;
  readonly path: string;
  readonly frame: number;
}

/** Collects findings about nodes, and looks up their paths with one walk for each frame. */
export class Findings<Cause> {
  readonly located: Finding<Cause>[] = [];
  /** How many nodes the walks have visited. */
  work = 0;
  private readonly waiting = new Map<Node, { cause: Cause; subject: string }>();

  /** For a node of the frame that `locate` will be given next. */
  add(node: Node, cause: Cause, subject: string): void {
    this.waiting.set(node, { cause, subject });
  }

  /** Drops what no root leads to, such as a function in a log. `review` may change or drop a cause. */
  *locate({ reader, frame }: FrameView, review?: (cause: Cause, ref: ValueRef) => Cause | undefined): Task<void> {
    const { waiting } = this;
    if (waiting.size === 0) return;
    for (const ref of walk(reader)) {
      const shape = hasShape(reader.kind(ref.value)) ? reader.shape(ref.value) : undefined;
      // A class and a symbol key have no path of their own, so they take that of an object that has them.
      for (const node of [ref.value, shape?.prototype, shape?.self, ...(shape?.keys ?? [])] as Node[]) {
        const finding = waiting.get(node);
        const cause = finding && review ? review(finding.cause, ref) : finding?.cause;
        if (cause) this.located.push({ ...finding!, cause, node, path: pathOf(reader, ref), frame });
        waiting.delete(node);
      }
      if (waiting.size === 0) return;
      if (++this.work % 256 === 0) yield;
    }
    waiting.clear();
  }

  byCause(): [Cause, Finding<Cause>[]][] {
    const causes = new Set(this.located.map(({ cause }) => cause));
    return [...causes].map((cause) => [cause, this.located.filter((finding) => finding.cause === cause)]);
  }
}

/** `a, b, c and 9 more`. */
export function listOf(items: Iterable<string>, most = MAX_EXAMPLES): string {
  const all = [...new Set(items)];
  return all.slice(0, most).join(', ') + (all.length > most ? ` and ${all.length - most} more` : '');
}
