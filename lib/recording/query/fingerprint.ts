import { isBinary, Kind } from '../../store/format.js';
import { Node, type Value } from '../../store/node-reader.js';
import type { FrameView } from '../frame-view.js';

/** A flat list that is the same for two values exactly when they are alike all the way down. It outlives the frame. */
export function fingerprint(view: FrameView, values: readonly Value[]): unknown[] {
  const { reader } = view;
  const print: unknown[] = [];
  const order = new Map<Node, number>();

  function add(stored: Value): void {
    const value = reader.unwrap(stored);
    if (!(value instanceof Node)) print.push(value);
    else if (reader.kind(value) === Kind.External)
      print.push(Node, view.reference(value) ?? reader.external(value).name);
    else print.push(Node, order.get(value) ?? order.set(value, order.size).size - 1);
  }

  values.forEach(add);
  for (const node of order.keys()) {
    const count = reader.entryCount(node);
    const kind = reader.kind(node);
    print.push(
      reader.className(node),
      count,
      kind === Kind.Date ? reader.time(node) : kind === Kind.Sparse && reader.length(node),
    );
    if (isBinary(kind)) {
      const elements = reader.elements(node);
      for (let index = 0; index < count; index++) print.push(elements[index]);
    } else {
      for (let index = 0; index < count; index++) {
        const { key, value } = reader.entry(node, index);
        add(key);
        add(value);
      }
    }
  }
  return print;
}

export function sameFingerprint(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((token, index) => Object.is(token, b[index]));
}
