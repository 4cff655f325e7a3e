import type { SeriesKey } from '../../inspector/types.js';
import type { Panel, Selection } from '../model.js';

const MAX_GRAPHS = 24;

export function nameOf(key: SeriesKey): string {
  return 'path' in key ? key.path : key.plot;
}

/** The key to query with. It follows the entity that the path led to when it was graphed, wherever that has moved. */
export function followed(panel: Panel, key: SeriesKey): SeriesKey {
  return 'path' in key ? { path: panel.anchors.get(key.path) ?? key.path } : key;
}

export function removeGraph(panel: Panel, key: SeriesKey): void {
  panel.set({ graphs: panel.settings.graphs.filter((other) => JSON.stringify(other) !== JSON.stringify(key)) });
}

/** The newest goes on top, where it can be seen. */
export function showGraph(panel: Panel, key: SeriesKey): void {
  removeGraph(panel, key);
  panel.set({ tab: 'graphs', graphs: [key, ...panel.settings.graphs].slice(0, MAX_GRAPHS) });
}

export function addGraph(panel: Panel, { path, anchor }: Selection): void {
  panel.anchors.set(path, anchor);
  showGraph(panel, { path });
}

/** Makes a graph follow the entity that its path leads to now. */
export async function followEntity(panel: Panel, path: string): Promise<void> {
  const found = path.includes('*') ? null : await panel.inspector.locate({ path });
  if (found) panel.anchors.set(path, found.anchor);
  panel.changed();
}

/** Graphs what the user typed. It throws for text that is neither a plot's name nor a path in the state. */
export async function addTyped(panel: Panel, text: string, plots: readonly string[]): Promise<void> {
  if (plots.includes(text)) return showGraph(panel, { plot: text });
  const path = await panel.inspector.spell({ path: text });
  // It fails for a path that no frame has, and says how far the path got.
  if (!(await panel.inspector.locate({ path }))) await panel.inspector.findChange({ path, direction: 1, frame: -1 });
  await followEntity(panel, path);
  showGraph(panel, { path });
}
