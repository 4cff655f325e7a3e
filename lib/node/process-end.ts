const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Calls back when the process is about to end, without changing how it ends. Returns a function that removes the listeners. */
export function onProcessEnd(onEnd: () => void, onCrash: (error: unknown) => void): () => void {
  let isRemoved = false;
  const listeners = SIGNALS.map((signal) => {
    const listen = (): unknown => isRemoved || process.prependListener(signal, listener);
    // A listener switches off Node's default, which is to end the process. So this one removes itself, and sends the signal
    // again if no other is left. Other listeners that check whether they are alone, as this one does, then find it gone.
    function listener(): void {
      onEnd();
      process.off(signal, listener);
      if (process.listenerCount(signal) === 0) process.kill(process.pid, sendable(signal));
      else process.nextTick(listen);
    }
    listen();
    return [signal, listener] as const;
  });
  process.on('exit', onEnd);
  // Unlike a listener for uncaughtException, this one does not keep the process alive.
  process.on('uncaughtExceptionMonitor', onCrash);
  return (): void => {
    isRemoved = true;
    for (const [signal, listener] of listeners) process.off(signal, listener);
    process.off('exit', onEnd);
    process.off('uncaughtExceptionMonitor', onCrash);
  };
}

/** Windows reports a closed console as SIGHUP, but cannot send that signal. */
function sendable(signal: NodeJS.Signals): NodeJS.Signals {
  return signal === 'SIGHUP' && process.platform === 'win32' ? 'SIGTERM' : signal;
}
