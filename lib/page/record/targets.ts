// Names for elements that hold in a replay, where the page has tickback's scripts and panel besides its own elements.
import type { TargetName } from '../log/format.js';

/** In a path, the step from an element into its shadow root. */
const INTO_SHADOW = -1;

/** Whether an event comes from the panel, or from another element that is marked as no part of the game. */
export function isForTool(event: Event): boolean {
  return event.composedPath().some((target) => target instanceof Element && target.hasAttribute('data-tickback'));
}

export function isToolElement(target: unknown): boolean {
  for (let node = target; node instanceof Element; node = (node.getRootNode() as ShadowRoot).host) {
    if (node.closest('[data-tickback]')) return true;
  }
  return false;
}

/** The children that a path counts. */
function countedChildren(parent: ParentNode): Element[] {
  return Array.from(parent.children).filter((child) => !child.matches('script,[data-tickback],vite-error-overlay'));
}

/** Undefined for a target that is not in the page. */
export function pathTo(target: unknown): TargetName | undefined {
  if (target === window) return 'window';
  if (target === document) return 'document';
  if (!(target instanceof Element) || !target.isConnected) return undefined;
  const steps: number[] = [];
  let node: Node = target;
  while (node !== document && !(node instanceof Element && node.id && document.getElementById(node.id) === node)) {
    const parent: Node = node instanceof ShadowRoot ? node.host : node.parentNode!;
    steps.unshift(
      node instanceof ShadowRoot ? INTO_SHADOW : countedChildren(parent as Element).indexOf(node as Element),
    );
    node = parent;
  }
  return [(node as Element).id ?? '', ...steps];
}

export function targetAt(path: TargetName): EventTarget | undefined {
  if (!Array.isArray(path)) return path === 'window' ? window : path === 'document' ? document : undefined;
  const [id, ...steps] = path as [string, ...number[]];
  let node: ParentNode | null | undefined = id ? document.getElementById(id) : document;
  for (const step of steps) node &&= step === INTO_SHADOW ? (node as Element).shadowRoot : countedChildren(node)[step];
  return node ?? undefined;
}
