import { errorNote } from '../../base/errors.js';
import { listen } from '../../base/host.js';
import { Line, type LoggedError, NEW_CRASH_MS } from '../log/format.js';
import { hookMethod } from '../turns/patch.js';
import type { Recorder } from './recorder.js';

const MAX_ERRORS = 100;
const MAX_TEXT = 2 ** 13;

/** Logs the page's errors, each message once. */
export function watchErrors(recorder: Recorder): void {
  const seen = new Set<string>();
  let crashedAt = -Infinity;
  const take = (thrown: unknown, via: LoggedError['via']): void => {
    const { name, message, stack } = errorNote(thrown);
    const error: LoggedError = { via, name, message: message.slice(0, MAX_TEXT), stack: stack?.slice(0, MAX_TEXT) };
    if (seen.has(error.message) || seen.size >= MAX_ERRORS || recorder.debugger?.isRepeating()) return;
    seen.add(error.message);
    recorder.log.write([Line.Error, error]);
    if (recorder.player) return recorder.player.noticeError(error);
    if (recorder.time - crashedAt < NEW_CRASH_MS) return;
    crashedAt = recorder.time;
    for (const listener of recorder.crashListeners) listener(thrown);
  };
  listen<ErrorEvent>(window, 'error', ({ error, message, isTrusted }) => {
    // That one is a notice about layout, and no fault of the game's.
    if (isTrusted && !/^ResizeObserver loop/.test(message)) take(error ?? { message }, 'throw');
  });
  listen<PromiseRejectionEvent>(window, 'unhandledrejection', ({ reason }) => {
    // Very many games start their sound before the browser allows it, or stop it while it starts.
    if (!(reason instanceof DOMException && /^(NotAllowed|Abort)Error$/.test(reason.name))) take(reason, 'rejection');
  });
  // KAPLAY's loop and React's error boundaries catch a crash, and only print it.
  hookMethod(console, 'error', (print) => (...args) => {
    const error = args.find((each) => each instanceof Error && !(each instanceof DOMException));
    if (error && recorder.isLogging() && !recorder.isForeign) take(error, 'console');
    return print.apply(console, args);
  });
}
