// RxJS's EMPTY, without RxJS: `tickback/off` must not bring it into a game that has no other use for it.
// RxJS knows observables and subscribers by their methods, so its operators and functions take these as its own.
import type { Observable, Observer, Operator, Subscriber, TeardownLogic, UnaryFunction } from 'rxjs';

type Handlers = Partial<Observer<unknown>> & { add?(teardown: TeardownLogic): void; closed?: boolean };
type Handler<K extends keyof Observer<unknown>> = Observer<unknown>[K] | null;

function finish(teardown: TeardownLogic): void {
  if (typeof teardown === 'function') teardown();
  else teardown?.unsubscribe();
}

function subscriberFor(handlers: Handlers): Subscriber<unknown> {
  const teardowns = new Set<TeardownLogic>();
  const end = (tell?: () => void): void => {
    if (subscriber.closed) return;
    subscriber.closed = true;
    tell?.();
    teardowns.forEach(finish);
  };
  const subscriber = {
    closed: false,
    next: (value: unknown) => subscriber.closed || handlers.next?.(value),
    error: (error: unknown) => end(() => (handlers.error ? handlers.error(error) : void Promise.reject(error))),
    complete: () => end(() => handlers.complete?.()),
    unsubscribe: () => end(),
    add: (teardown: TeardownLogic) => (subscriber.closed ? finish(teardown) : teardowns.add(teardown)),
    remove: (teardown: TeardownLogic) => teardowns.delete(teardown),
  } as unknown as Subscriber<unknown>;
  // An operator's subscriber passes on its own end.
  handlers.add?.(subscriber);
  return subscriber;
}

function observable(start: (subscriber: Subscriber<unknown>) => TeardownLogic): Observable<never> {
  const self = {
    subscribe(next?: Handlers | Handler<'next'>, error?: Handler<'error'>, complete?: Handler<'complete'>) {
      const subscriber = subscriberFor(
        next && typeof next === 'object' ? next : ({ next, error, complete } as Handlers),
      );
      subscriber.add(start(subscriber));
      return subscriber;
    },
    lift: (operator: Operator<unknown, unknown>) => observable((subscriber) => operator.call(subscriber, self)),
    pipe: (...steps: UnaryFunction<unknown, unknown>[]) => steps.reduce((source: unknown, step) => step(source), self),
    forEach: (next: Handler<'next'>) => new Promise<void>((resolve, reject) => self.subscribe(next, reject, resolve)),
    toPromise() {
      let last: unknown;
      return self.forEach((value) => (last = value)).then(() => last);
    },
    [Symbol.observable ?? '@@observable']: () => self,
  } as unknown as Observable<never>;
  return self;
}

export const NO_EVENTS: Observable<never> = /* @__PURE__ */ observable((subscriber) => subscriber.complete());
