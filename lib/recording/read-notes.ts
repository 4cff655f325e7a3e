import { Node } from '../store/node-reader.js';
import type { FrameView } from './frame-view.js';
import { childrenOf, follow, startAt } from './place.js';
import type { FrameInputs, LogEntry } from './types.js';

/** Plotted without being asked. They are stored as whole microseconds, which take a third of the bytes of a fraction. */
export const BUILT_IN_PLOTS: readonly string[] = ['frameTime', 'updateTime'];

export function plotNamesIn(view: FrameView): string[] {
  const plots = view.note('plots');
  return plots instanceof Node ? childrenOf(view.reader, startAt(plots)).map(({ entry }) => String(entry!.key)) : [];
}

export function plotIn(view: FrameView, name: string): unknown {
  if (BUILT_IN_PLOTS.includes(name)) {
    const microseconds = view.note(name);
    return typeof microseconds === 'number' && microseconds >= 0 ? microseconds / 1000 : undefined;
  }
  const plots = view.note('plots');
  return plots instanceof Node
    ? view.copy(follow(view.reader, startAt(plots), { type: 'key', key: name })[0]?.value)
    : undefined;
}

export function logsIn(view: FrameView): LogEntry[] {
  const logs = view.copy(view.note('logs'));
  if (!Array.isArray(logs)) return [];
  return (logs as (Partial<LogEntry> | undefined)[]).map((log) => ({
    frame: view.frame,
    message: String(log?.message),
    data: log?.data,
  }));
}

export function inputsIn(view: FrameView): FrameInputs {
  const [args, answers, error] = ['args', 'inputs', 'error'].map((name) => view.copy(view.note(name)));
  return {
    args: Array.isArray(args) ? args : [],
    answers: Object.fromEntries(answers instanceof Map ? (answers as Map<string, unknown[]>) : []),
    now: Number(view.note('time')) / 1000,
    ...(error ? { error: error as FrameInputs['error'] } : {}),
  };
}
