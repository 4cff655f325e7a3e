import { readFileSync } from 'node:fs';
import type { Profiler } from 'node:inspector';
import { number, table } from './format.js';

const HOTTEST = 20;

/** A table of the functions with the most samples of their own. Lines are those of the worker's bundle. */
export function hottestFunctions(path: string): string {
  const { nodes, samples = [] } = JSON.parse(readFileSync(path, 'utf8')) as Profiler.Profile;
  const hits = new Map<string, number>();
  for (const { callFrame, hitCount = 0 } of nodes) {
    const name = (callFrame.functionName || '(anonymous)') + (callFrame.url ? `:${callFrame.lineNumber + 1}` : '');
    hits.set(name, (hits.get(name) ?? 0) + hitCount);
  }
  const rows = [...hits]
    .sort(([, left], [, right]): number => right - left)
    .slice(0, HOTTEST)
    .map(([name, count]): string[] => [name, number((100 * count) / samples.length, '%')]);
  return table(['Function', 'Own time'], rows);
}
