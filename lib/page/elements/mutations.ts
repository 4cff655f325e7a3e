// Turns the browser's mutation records into changes that can be undone.
import { type Cell, cellOf, type Change } from './change-log.js';

/** A tool's elements stay as they are, and so do those that would run or load something again. */
const FIXED = '[data-tickback], script, link, style, audio, source, vite-error-overlay';

export function isFixed(node: Node): boolean {
  return node instanceof Element && node.matches(FIXED);
}

/** Whether a record is of the game's own elements. A canvas's size goes with its picture, since setting it clears that. */
export function isOfGame({ target, attributeName }: MutationRecord): boolean {
  if (target instanceof HTMLCanvasElement && (attributeName === 'width' || attributeName === 'height')) return false;
  return target !== document && !elementOf(target)?.closest(`head, ${FIXED}`);
}

export function elementOf(node: Node): Element | null {
  if (node instanceof ShadowRoot) return node.host;
  return node instanceof Element ? node : node.parentNode && elementOf(node.parentNode);
}

/** One change for each cell that differs now from how the first of the records found it. */
export function changesOf(records: readonly MutationRecord[]): Change[] {
  const changes = new Map<Cell, { cell: Cell; before: unknown; after: unknown }>();
  for (const record of [...records].reverse()) {
    const [cell, read] = cellFor(record);
    const change = changes.get(cell) ?? { cell, after: read(), before: read() };
    if (record.type === 'childList') undo(record, change.before as Node[]);
    else change.before = record.oldValue;
    changes.set(cell, change);
  }
  return [...changes.values()].flatMap((change) => {
    if (!Array.isArray(change.after)) return change.before === change.after ? [] : change;
    const [before, after] = [change.before, change.after].map((nodes) =>
      (nodes as Node[]).filter((node) => !isFixed(node)),
    );
    const isSame = before.length === after.length && before.every((node, index) => node === after[index]);
    return isSame ? [] : { ...change, before, after };
  });
}

function cellFor({ type, target, attributeName, attributeNamespace }: MutationRecord): [Cell, read: () => unknown] {
  if (type === 'childList')
    return [cellOf(target, type, () => childrenCell(target)), () => Array.from(target.childNodes)];
  if (type === 'characterData')
    return [
      cellOf(target, type, () => ({ write: (text) => (target.nodeValue = text as string) })),
      () => target.nodeValue,
    ];
  const element = target as Element;
  return [
    cellOf(target, `${attributeNamespace} ${attributeName}`, () =>
      attributeCell(element, attributeNamespace, attributeName!),
    ),
    () => element.getAttributeNS(attributeNamespace, attributeName!),
  ];
}

function undo({ addedNodes, removedNodes, previousSibling }: MutationRecord, children: Node[]): void {
  const index = previousSibling ? children.lastIndexOf(previousSibling) + 1 : 0;
  children.splice(index, addedNodes.length, ...Array.from(removedNodes));
}

function attributeCell(element: Element, namespace: string | null, name: string): Cell {
  return {
    write(value): void {
      if (value === element.getAttributeNS(namespace, name)) return;
      if (value === null) element.removeAttributeNS(namespace, name);
      // A Content Security Policy may refuse the attribute, but not the property.
      else if (name === 'style' && element instanceof HTMLElement) element.style.cssText = value as string;
      else if (namespace) element.setAttributeNS(namespace, name, value as string);
      else element.setAttribute(name, value as string);
    },
    prepare(value): void {
      // A modal dialog that only lost its attribute would go on blocking the page.
      if (element instanceof HTMLDialogElement && name === 'open' && value === null) element.close();
    },
  };
}

/** All removals come first, since a node may be about to become the parent of its own parent. */
function childrenCell(parent: Node): Cell {
  return {
    prepare(value): void {
      const wanted = new Set(value as Node[]);
      for (const child of Array.from(parent.childNodes)) if (!wanted.has(child) && !isFixed(child)) child.remove();
    },
    write(value): void {
      const present = Array.from(parent.childNodes).filter((child) => !isFixed(child));
      const placed = new Set<Node>();
      let index = 0;
      for (const child of value as Node[]) {
        while (placed.has(present[index])) index++;
        if (child !== present[index]) parent.insertBefore(child, present[index] ?? null);
        placed.add(child);
      }
    },
  };
}
