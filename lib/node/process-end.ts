const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** Calls back when the process is about to end, and leaves how it ends as it was. Returns a function that removes it. */
export function onProcessEnd(onEnd: () => void, onCrash: (error: unknown) => void): () => void {
  let isRemoved = false;
  const listeners = SIGNALS.map((signal) => {
    const listen = (): unknown => isRemoved || process.prependListener(signal, listener);
    // Any listener switches off the default, which is to end. So this one steps aside: alone, it sends the signal
    // again, and other listeners that count their company, as this one does, find that it has gone.
    function listener(): void {
      onEnd();
      process.off(signal, listener);
      if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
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
