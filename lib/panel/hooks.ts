import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../base/errors.js';
import { realNow } from '../base/host.js';
import { nextTask, nextTurn } from '../base/scheduler.js';
import type { Status } from '../inspector/types.js';
import { isCancellation, type Panel } from './model.js';

/** While the game runs, a view waits between refreshes: at least this long, and twice as long as its query took. */
const LIVE_REFRESH_MS = 100;
const MAX_REST_MS = 1000;
/** An answer that came this soon is drawn in the same task. */
const QUICK_MS = 3;

export interface Answer<T> {
  /** The last answer. It stays while the next is on its way, so nothing flickers. */
  data?: T;
  error?: string;
}

/** Changes whenever an answer about the frame shown may be stale. */
export function refreshKeyOf({ frame, revision }: Status): string {
  return `${frame} ${revision}`;
}

/**
 * Keeps an answer up to date. A change in `question` cancels the running query. A change in `refreshKey` lets the query
 * finish first, or a running game would never get an answer. An answer whose `progress` is under 1 is asked for again.
 */
export function useQuery<T>(
  ask: ((signal: AbortSignal) => Promise<T>) | undefined,
  question: unknown[],
  refreshKey: string,
  isLive: boolean,
): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  const latest = useRef({ ask, refreshKey, isLive, changes: 0, wake: (): void => undefined });
  // Changes are counted, since the key can change and change back while a query runs.
  if (refreshKey !== latest.current.refreshKey) latest.current.changes++;
  Object.assign(latest.current, { ask, refreshKey, isLive });

  useLayoutEffect(() => {
    const cancel = new AbortController();
    const { signal } = cancel;
    const state = latest.current;
    async function keepAsking(): Promise<void> {
      // Each query has its own task, apart from the drawing that asked for it and from the other views' queries.
      for (await nextTurn(); !signal.aborted && state.ask; await nextTurn()) {
        const [asked, start] = [state.changes, realNow()];
        let next: Answer<T> | undefined;
        try {
          next = { data: await state.ask(signal) };
        } catch (error) {
          if (!isCancellation(error)) next = { error: messageOf(error) };
        }
        const took = realNow() - start;
        if (took > QUICK_MS) await nextTurn();
        if (signal.aborted) return;
        if (next) setAnswer(next);
        const isPartial = ((next?.data as { progress?: number } | undefined)?.progress ?? 1) < 1;
        const rest = Math.min(MAX_REST_MS, Math.max(LIVE_REFRESH_MS, took * 2));
        if (state.isLive && !isPartial) await nextTask(rest);
        if (!isPartial && asked === state.changes && !signal.aborted)
          await new Promise<void>((resolve) => (state.wake = resolve));
      }
    }
    if (ask) void keepAsking();
    else setAnswer({});
    return () => cancel.abort();
  }, [JSON.stringify(question), ask === undefined]);

  useLayoutEffect(() => latest.current.wake(), [refreshKey]);
  return ask ? answer : {};
}

export interface TaskHandle<T> {
  busy: boolean;
  data?: T;
  error?: string;
  /** Cancels the run before it. */
  run(work: (signal: AbortSignal) => Promise<T>): void;
  cancel(): void;
}

/** A query that the user starts and can cancel. Its outcome is forgotten when `subject` changes. */
export function useTask<T>(subject?: unknown): TaskHandle<T> {
  const [state, setState] = useState<Omit<TaskHandle<T>, 'run' | 'cancel'>>({ busy: false });
  const running = useRef<AbortController | undefined>(undefined);
  function cancel(): void {
    running.current?.abort();
    setState({ busy: false });
  }
  useLayoutEffect(() => cancel, [subject]);
  function run(work: (signal: AbortSignal) => Promise<T>): void {
    running.current?.abort();
    const { signal } = (running.current = new AbortController());
    setState({ busy: true });
    work(signal).then(
      (data) => signal.aborted || setState({ busy: false, data }),
      (error: unknown) => signal.aborted || setState({ busy: false, error: messageOf(error) }),
    );
  }
  return { ...state, run, cancel };
}

export function useSize<E extends HTMLElement>(): [RefObject<E | null>, { width: number; height: number }] {
  const ref = useRef<E>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current!;
    const measure = (): void => setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, size];
}

const remembered = new WeakMap<object, Map<string, unknown>>();

/** State that is still there after a visit to another tab. */
export function useTabState<T>(owner: object, name: string, initial: T): [T, (value: T) => void] {
  const values = remembered.get(owner) ?? remembered.set(owner, new Map()).get(owner)!;
  const [value, setValue] = useState(() => (values.has(name) ? (values.get(name) as T) : initial));
  return [value, (next) => setValue(values.set(name, next).get(name) as T)];
}

/** As `useTabState`, for what is true of one history only. It is undefined once another run has taken that one's place. */
export function useHistoryState<T>(panel: Panel, name: string): [T | undefined, (value: T | undefined) => void] {
  const historyId = panel.status?.game?.historyId;
  const [held, hold] = useTabState<{ historyId?: number; value?: T }>(panel.inspector, name, {});
  return [held.historyId === historyId ? held.value : undefined, (value) => hold({ historyId, value })];
}
