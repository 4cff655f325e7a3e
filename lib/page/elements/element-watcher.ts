import { rewrittenCode } from '../../base/rewritten.js';
import { type Cell, type Change, writeAll } from './change-log.js';
import { FieldWatcher, formFields } from './fields.js';
import { changesOf, elementOf, isFixed, isOfGame } from './mutations.js';
import { ReactTrees } from './react.js';

const OBSERVED = { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true };
/** What Vue, Preact and Lit put on the node that they render into. */
const CONTAINER_KEYS = ['__vue_app__', '__k', '_$litPart$'];

/** Finds what has changed in the page's elements, and writes changes without finding those again. */
export class ElementWatcher {
  readonly react = new ReactTrees();
  private readonly forms = new FieldWatcher(false);
  private readonly observer: MutationObserver;
  private records: MutationRecord[] = [];

  /**
   * @param onMutation Called in a microtask.
   * @param onLeftAlone Called with the container of a library whose record of its elements cannot be rewound.
   */
  constructor(
    onMutation: () => void,
    private readonly onLeftAlone: (container: Element) => void,
  ) {
    this.observer = new MutationObserver((records) => {
      this.records = this.records.concat(records);
      onMutation();
    });
    this.observer.observe(document, OBSERVED);
    this.notice(document.documentElement);
  }

  /** The changes since the last call. */
  take(): Change[] {
    const records = [...this.records.splice(0), ...this.observer.takeRecords()].filter(isOfGame);
    const containers = new Map<Node, Element | undefined>();
    for (const { target, addedNodes, removedNodes } of records) {
      if (!containers.has(target)) containers.set(target, this.foreignContainerOf(target));
      for (const node of addedNodes) if (node instanceof Element) this.notice(node);
      // The game may change an element while it is out of the page, and then put it back.
      for (const node of removedNodes) if (node instanceof Element) this.observer.observe(node, OBSERVED);
    }
    for (const container of containers.values()) if (container) this.onLeftAlone(container);
    const own = records.filter(({ target }) => !containers.get(target));
    return [...changesOf(own), ...this.forms.compare(formFields()), ...this.react.compare(own.length > 0)];
  }

  /** Call `take` first. */
  write(values: ReadonlyMap<Cell, unknown>): void {
    if (values.size === 0) return;
    writeAll(values);
    for (const { removedNodes } of this.observer.takeRecords())
      for (const node of removedNodes) if (node instanceof Element) this.observer.observe(node, OBSERVED);
    this.forms.reset(formFields());
    this.react.reset();
  }

  dispose(): void {
    this.observer.disconnect();
  }

  /** Looks through a new part of the page. */
  private notice(top: Element | ShadowRoot): void {
    if (isFixed(top)) return;
    if (top instanceof ShadowRoot) this.observer.observe(top, OBSERVED);
    else {
      this.react.notice(top);
      if (top.shadowRoot) this.notice(top.shadowRoot);
    }
    for (let child = top.firstElementChild; child; child = child.nextElementSibling) this.notice(child);
  }

  /** It also notices a root that React has made in an element which was there already. */
  private foreignContainerOf(target: Node): Element | undefined {
    if (target instanceof Element) this.react.notice(target);
    if (rewrittenCode()) return undefined;
    for (let node: Node | null = target; node; node = node instanceof ShadowRoot ? node.host : node.parentNode)
      if (CONTAINER_KEYS.some((key) => key in node)) return elementOf(node)!;
    return undefined;
  }
}
