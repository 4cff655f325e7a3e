import { A_FUNCTION, checkOptions, type Rule } from '../base/check.js';
import { inspectRewind } from '../inspector/live/inspect-rewind.js';
import { CanvasInspector } from '../inspector/world/on-canvas.js';
import type { Rewind } from '../rewind/api.js';
import { offerPreviousRun } from './files.js';
import type { PanelOptions } from './model.js';
import { mountInspector } from './mount.js';

export type { PanelOptions } from './model.js';
export { traceText as mapStack } from './source.js';

const AN_ELEMENT: Rule = [(value) => typeof (value as Partial<Element> | null)?.append === 'function', 'an element'];

/** Adds the debugger to the page. Returns a function that removes it. A rewind that is not enabled gets none. */
export function mountPanel(rewind: Rewind, options: PanelOptions = {}): () => void {
  checkOptions('mountPanel', options, { container: AN_ELEMENT, preview: A_FUNCTION, advise: A_FUNCTION });
  const inspector = inspectRewind(rewind, {}, 'mountPanel');
  if (!inspector) return () => undefined;
  const { panel, remove } = mountInspector(inspector, { ...options, canvas: new CanvasInspector(rewind) });
  void offerPreviousRun(panel);
  return () => {
    remove();
    inspector.dispose();
  };
}
