// Elements are not recorded, so a seek does not put them back. This finds the ones that the user must be told of.
import type { Rewind } from 'tickback';
import { hasStarted } from './page.js';

/** A few are enough to name. */
const MAX_ELEMENTS = 100;

/** Notes which elements the game changes, and in which frame. */
export class ElementWatcher {
  private readonly observer = new MutationObserver((records) => this.note(records, this.rewind.frame + 1));
  /** The last frame that changed each element. */
  private readonly changedIn = new Map<Element, number>();
  /** Those that have been changed in a pause, as by `draw`. */
  private readonly redrawn = new WeakSet<Element>();
  /** By their parent, the nodes that a replay has added. Undefined where it has replaced earlier ones. */
  private readonly addedInReplay = new Map<Node, Set<Node> | undefined>();

  constructor(private readonly rewind: Rewind) {
    this.observer.observe(document, {
      subtree: true,
      childList: true,
      attributeOldValue: true,
      characterDataOldValue: true,
    });
  }

  recorded(frame: number): void {
    this.note(this.observer.takeRecords(), frame, false);
    this.addedInReplay.clear();
  }

  /** Runs a frame of a replay. */
  duringReplay(runFrame: () => void): void {
    for (const { target, addedNodes, removedNodes } of this.recordsOf(runFrame)) {
      if (!this.addedInReplay.has(target)) this.addedInReplay.set(target, new Set());
      const added = this.addedInReplay.get(target);
      for (const node of removedNodes) if (!added?.delete(node)) this.addedInReplay.set(target, undefined);
      for (const node of addedNodes) added?.add(node);
    }
  }

  duringDraw(draw: () => void): void {
    this.note(this.recordsOf(draw), 0, true);
  }

  /** A replay adds its elements beside the originals. Call this when the state that refers to them has been dropped. */
  removeReplayed(): void {
    this.recordsOf(() => {
      for (const [parent, added] of this.addedInReplay)
        for (const node of added ?? []) if (node.parentNode === parent) parent.removeChild(node);
    });
    this.addedInReplay.clear();
  }

  /** Names the elements that show a later frame than this one. With `hasDraw`, those that it draws are taken as right. */
  laterThan(frame: number, hasDraw: boolean): string[] {
    const later = [...this.changedIn].filter(([element, changed]) => changed > frame && element.isConnected);
    return later.flatMap(([element]) => (hasDraw && this.isRedrawn(element) ? [] : [nameOf(element)]));
  }

  dispose(): void {
    this.observer.disconnect();
  }

  private isRedrawn(element: Element | null): boolean {
    return element !== null && (this.redrawn.has(element) || this.isRedrawn(element.parentElement));
  }

  private recordsOf(action: () => void): MutationRecord[] {
    this.note(this.observer.takeRecords(), this.rewind.history.last + 1, false);
    action();
    return this.observer.takeRecords();
  }

  private note(records: MutationRecord[], frame: number, isRedraw = this.rewind.paused): void {
    const { changedIn } = this;
    if (!hasStarted() && !isRedraw) return;
    for (const record of records) {
      const element = changedElement(record);
      if (!element) continue;
      if (isRedraw) this.redrawn.add(element);
      else changedIn.set(element, frame);
      if (changedIn.size > MAX_ELEMENTS) changedIn.delete(changedIn.keys().next().value!);
    }
  }
}

/** Undefined for a change that is a tool's, or that shows nothing. A canvas has its stored pictures. */
function changedElement(record: MutationRecord): Element | undefined {
  const { target } = record;
  const element = target instanceof Element ? target : target.parentElement;
  if (!element || element instanceof HTMLCanvasElement || !document.body?.contains(element)) return undefined;
  return isVisibleChange(record) && !element.closest('[data-tickback]') ? element : undefined;
}

function isVisibleChange({ type, target, attributeName, oldValue, addedNodes, removedNodes }: MutationRecord): boolean {
  if (type === 'attributes') return (target as Element).getAttribute(attributeName!) !== oldValue;
  if (type === 'characterData') return target.nodeValue !== oldValue;
  const [added, removed] = [addedNodes[0], removedNodes[0]];
  if (added instanceof Text && removed instanceof Text) return added.data !== removed.data;
  const isUnseen = (node: Node): boolean =>
    node instanceof Element && node.matches('[data-tickback], script, audio, source');
  return ![...addedNodes, ...removedNodes].every(isUnseen);
}

function nameOf({ localName, id, classList }: Element): string {
  return localName + (id ? `#${id}` : classList.length > 0 ? `.${classList[0]}` : '');
}
