import { Kind } from '../../store/format.js';
import { Node, type Value } from '../../store/node-reader.js';
import type { FrameView } from '../frame-view.js';
import type { FrameInputs, LogEntry } from '../types.js';
import { childrenOf, follow, startAt } from './value-ref.js';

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

/** A file's notes can be anything, so each is checked for its kind. */
function listIn(view: FrameView, list: Value): unknown[] {
  const isList = list instanceof Node && view.reader.kind(list) === Kind.Array;
  const copies = new Map();
  return isList ? childrenOf(view.reader, startAt(list)).map(({ value }) => view.copy(value, copies)) : [];
}

export function logsIn(view: FrameView): LogEntry[] {
  return (listIn(view, view.note('logs')) as (Partial<LogEntry> | undefined)[]).map((log) => ({
    frame: view.frame,
    message: typeof log?.message === 'string' ? log.message : '',
    data: log?.data,
  }));
}

/** What a person changed before this frame, in words. Undefined if nothing. */
export function editsIn(view: FrameView): string[] | undefined {
  const edits = view.note('edits');
  return edits === undefined ? undefined : listIn(view, edits).filter((text) => typeof text === 'string');
}

export function inputsIn(view: FrameView): FrameInputs {
  const inputs = view.note('inputs');
  const named =
    inputs instanceof Node
      ? childrenOf(view.reader, startAt(inputs)).filter(({ entry }) => typeof entry!.key === 'string')
      : [];
  const [time, error] = [view.note('time'), view.copy(view.note('error'))];
  return {
    args: listIn(view, view.note('args')),
    answers: Object.fromEntries(named.map(({ entry, value }) => [entry!.key as string, listIn(view, value)])),
    now: Number(time) / 1000,
    ...(error ? { error: error as FrameInputs['error'] } : {}),
  };
}
