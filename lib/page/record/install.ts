// Puts the recorder into the page. The first copy of tickback that a page loads does that, and the others use its recorder.
import { Hooks } from '../../base/hooks.js';
import { listen, shareHost } from '../../base/host.js';
import { shared } from '../../base/shared.js';
import { toStringStandIn } from '../../base/stand-ins.js';
import { IMPORT, LAUNCH } from '../launch.js';
import { type Header, Line } from '../log/format.js';
import { watchAssets } from './assets.js';
import { watchErrors } from './errors.js';
import { hookDrawing } from './hooks/drawing.js';
import { hookListeners } from './hooks/listeners.js';
import { hookNetwork } from './hooks/network.js';
import { hookObservers, hookPromises } from './hooks/promises.js';
import { hookDatabases, hookStorage } from './hooks/storage.js';
import { hookSurroundings } from './hooks/surroundings.js';
import { hookTime, hookTimers } from './hooks/time.js';
import { Recorder, ticks } from './recorder.js';

export interface Installation {
  readonly recorder: Recorder;
  /** How many copies of tickback have asked for the recorder. */
  copies: number;
  /** These run once the page's scripts have, before any other turn. */
  readonly onStart: Hooks;
  /** Set where a log is kept for a tester. */
  tester?: object;
  /** Takes over the handlers that the parser has set on these targets from attributes. */
  adoptHandlers(targets: EventTarget[], type: string): void;
  /** Logs at once the loads that the browser has yet to report. */
  noteLoads(): void;
}

/** Runs before the hooks are in place and the header is written. It may return the header of a log to be run. */
export type Prepare = (recorder: Recorder) => Header | undefined;

export function installRecorder(prepare?: Prepare): Installation {
  const slot = shared<{ installation?: Installation }>('page recorder', {});
  slot.installation ??= install(prepare);
  slot.installation.copies++;
  return slot.installation;
}

function install(prepare?: Prepare): Installation {
  shareHost();
  const recorder = new Recorder();
  const header = prepare?.(recorder) ?? headerOf(recorder);
  recorder.startFrom(header);

  Function.prototype.toString = toStringStandIn(Function.prototype.toString);
  const noteLoads = watchAssets(recorder);
  const adoptHandlers = hookListeners(recorder.events);
  const hooks = [hookTime, hookTimers, hookSurroundings, hookStorage, hookDatabases, hookPromises, hookObservers];
  const installation = { recorder, copies: 0, onStart: new Hooks(), adoptHandlers, noteLoads };
  whenParsed(() => recorder.requests.inTask(() => start(installation)));
  for (const hook of [...hooks, hookNetwork, hookDrawing, watchErrors, hookImports]) hook(recorder);
  return installation;
}

function headerOf({ generator, time, dateOffset }: Recorder): Header {
  return {
    version: 1,
    address: location.pathname + location.search + location.hash,
    userAgent: navigator.userAgent,
    language: navigator.language,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    width: innerWidth,
    height: innerHeight,
    pixelRatio: devicePixelRatio,
    hasTouch: 'ontouchstart' in window,
    isInjected: LAUNCH in globalThis,
    seed: generator.seed,
    time: ticks(time),
    dateOffset,
  };
}

function whenParsed(action: () => void): void {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  if (document.readyState === 'complete' || navigation?.domContentLoadedEventStart) action();
  else listen(document, 'DOMContentLoaded', action, { once: true });
}

function start({ recorder, adoptHandlers, onStart }: Installation): void {
  recorder.muted(() => adoptHandlers([window], 'load'));
  recorder.log.write([Line.Fact, 'title', document.title]);
  recorder.hasStarted = true;
  recorder.muted(() => onStart.run());
  recorder.requests.release();
  if (!recorder.player) recorder.scheduler.scheduleAll();
}

/** A replay holds an import back until the log says that code ran which no hook had called. This makes sure that it says so. */
function hookImports(recorder: Recorder): void {
  Reflect.set(globalThis, IMPORT, (load: () => Promise<unknown>): Promise<unknown> => {
    if (!recorder.touch()) return load();
    const before = recorder.unseenScripts;
    const mark = (): void => {
      if (recorder.unseenScripts > before || recorder.isPaused()) return;
      recorder.beginUnseen('import');
      recorder.enter();
    };
    const whenStarted = (): Promise<void> => new Promise((resolve) => recorder.requests.whenFree(resolve, true));
    const imported = recorder.player?.import(load) ?? (recorder.hasStarted ? load() : whenStarted().then(load));
    return imported.then(
      (module) => (mark(), module),
      (error: unknown) => (mark(), Promise.reject(error)),
    );
  });
}
