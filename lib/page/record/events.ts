import { host } from '../../base/host.js';
import { type Fields, type Json, Line, type TargetName } from '../log/format.js';
import { inEachRound } from '../turns/microtasks.js';
import { describeEvent } from './describe-event.js';
import type { Requests } from './requests.js';
import { isForTool, isToolElement, pathTo } from './targets.js';
import type { Request, TurnLog } from './types.js';
import { handles } from './values.js';

/** One of the page's listeners. The browser is given `wrapper` in its place. */
export interface Listening {
  readonly type: string;
  /** A handler is the value of a property such as `onkeydown`. */
  readonly phase: 'capture' | 'bubble' | 'handler';
  readonly once: boolean;
  listener: EventListenerOrEventListenerObject;
  readonly wrapper: (...args: unknown[]) => unknown;
}

/** These elements load something. They are named as requests, since they are often not in the page. */
const LOADERS = 'img,audio,video,script,link,iframe';

/** Keeps the page's listeners, and makes a turn of each event that the browser gives them. */
export class Events {
  /** The kind of each target that is a request to an address. Any other has the name of its class. */
  readonly kinds = new WeakMap<object, string>();
  /** The newest turn in which a download, a socket or a worker has answered. A restore to before it cannot undo that. */
  lastAnsweredIn = 0;
  /** True until microtasks run. Firefox sends `input` after `textInput` with none between, and it is a new turn all the same. */
  private hasListenerReturned = false;
  private readonly listeners = new WeakMap<EventTarget, Listening[]>();
  private readonly named = new WeakMap<EventTarget, Request>();
  private readonly logged = new WeakSet<Event>();
  /** For each type, the last event's fields. A line stores only those that differ. */
  private readonly lastFields = new Map<string, Fields>();

  constructor(
    private readonly recorder: TurnLog,
    private readonly requests: Requests,
  ) {}

  listenersOf(target: EventTarget): Listening[] {
    if (!this.listeners.has(target)) this.listeners.set(target, []);
    return this.listeners.get(target)!;
  }

  add(target: EventTarget, { type, phase, once, listener }: Omit<Listening, 'wrapper'>): Listening {
    const entry: Listening = { type, phase, once, listener, wrapper: (...args) => this.onCall(target, entry, args) };
    this.listenersOf(target).push(entry);
    this.name(target);
    return entry;
  }

  remove(target: EventTarget, entry: Listening): void {
    const listeners = this.listenersOf(target);
    if (listeners.includes(entry)) listeners.splice(listeners.indexOf(entry), 1);
    host.removeEventListener.call(target, entry.type, entry.wrapper, entry.phase === 'capture');
  }

  /** Makes the target a request, so that a log can name it wherever it is. */
  name(target: EventTarget): Request | undefined {
    const { recorder, named } = this;
    if (
      target !== window &&
      target !== document &&
      !named.has(target) &&
      !isUnloggedDatabase(target) &&
      recorder.touch()
    ) {
      const kind = this.kinds.get(target) ?? classOf(target);
      named.set(target, this.requests.create(kind, undefined, target));
    }
    return named.get(target);
  }

  /** Calls a listener, as a part of the turn that is running. */
  call(target: EventTarget, entry: Listening, args: unknown[]): unknown {
    const { listener } = entry;
    if (entry.once) this.remove(target, entry);
    this.recorder.clockReads = 0;
    return typeof listener === 'function'
      ? Reflect.apply(listener, target, args)
      : listener.handleEvent(args[0] as Event);
  }

  /** Logs an event that may have no listener. */
  notice(event: Event): void {
    const { recorder } = this;
    if (recorder.hasStarted && !recorder.player && this.isTurn(event)) this.log(event, originOf(event, window));
  }

  /** Starts the turn of an event. */
  begin(type: string, target: EventTarget, fields: Fields, time?: number): void {
    const { recorder } = this;
    const request = this.named.get(target);
    const path = target instanceof Element && target.matches(LOADERS) && request ? undefined : pathTo(target);
    const name: TargetName = path ?? (request ? { request: request.id } : 'document');
    const last = this.lastFields.get(type) ?? {};
    const differs = (key: string): boolean => JSON.stringify(fields[key]) !== JSON.stringify(last[key]);
    const changed = Object.keys(fields).filter(differs);
    const gone = Object.keys(last).filter((key) => !(key in fields));
    this.lastFields.set(type, fields);
    const changes = Object.fromEntries(changed.map((key) => [key, fields[key]]));
    recorder.begin(Line.Event, [type, name as Json, changes, ...gone], time);
    recorder.isForeign = !path && (request?.isForeign ?? false);
    if (!path && !recorder.isForeign && /^(load|message|success)$/.test(type)) this.lastAnsweredIn = recorder.turn;
  }

  private onCall(target: EventTarget, entry: Listening, args: unknown[]): unknown {
    const { recorder } = this;
    const [event] = args;
    const call = (): unknown => this.call(target, entry, args);
    // `window.onerror` is given a message.
    if (!(event instanceof Event) || isUnloggedDatabase(target)) return call();
    if (recorder.player && event.isTrusted && !recorder.isOpen && !repeatsByItself(event))
      return isToolElement(target) ? call() : recorder.player.noticeEvent(event);
    if (!this.logged.has(event) && !this.isTurn(event)) return call();

    const origin = originOf(event, target);
    const run = (): unknown => {
      this.log(event, origin);
      recorder.enter();
      this.hasListenerReturned = false;
      inEachRound(() => (this.hasListenerReturned = false));
      try {
        return call();
      } finally {
        this.hasListenerReturned = true;
      }
    };
    if (!this.mustWait(origin)) return run();
    this.requests.whenFree(() => {
      // An event forgets these once it has been dispatched.
      Object.defineProperty(event, 'currentTarget', { value: target, configurable: true });
      if (this.listenersOf(target).includes(entry)) run();
    }, false);
    return undefined;
  }

  /** What a turn causes itself, as by `focus()`, a replay of it will cause again. */
  private isTurn(event: Event): boolean {
    const { recorder } = this;
    const isFromOutside = event.isTrusted && (!recorder.isOpen || this.hasListenerReturned);
    return isFromOutside && !repeatsByItself(event) && !isForTool(event) && !recorder.ignores(event);
  }

  /** A database's events cannot wait, since its transactions end with them. In a pause, the page's own do not. */
  private mustWait(origin: EventTarget): boolean {
    const request = this.named.get(origin);
    if (request?.id[1].startsWith('IDB')) return false;
    return this.requests.mustWait(origin instanceof Node && origin.isConnected ? true : (request?.isForeign ?? true));
  }

  /** Starts the turn of an event, unless that has been done. */
  log(event: Event, origin: EventTarget): void {
    if (this.logged.has(event)) return;
    const { recorder } = this;
    const fields = recorder.muted(() => describeEvent(event, origin, recorder));
    this.logged.add(event);
    if (fields) this.begin(event.type, origin, fields);
    else recorder.beginUnseen(undefined);
    Object.defineProperty(event, 'timeStamp', { value: recorder.time, configurable: true });
  }
}

function classOf(target: EventTarget): string {
  return Object.prototype.toString.call(target).slice(8, -1);
}

/** tickback's own databases and the excluded ones are real in a replay, and so are their events. */
function isUnloggedDatabase(target: EventTarget): boolean {
  return classOf(target).startsWith('IDB') && !handles.has(target);
}

/** A replay gets these from the browser, at the same point as the recording did, or has no need of them. */
function repeatsByItself({ type, target }: Event): boolean {
  if (target === document && /^(DOMContentLoaded|readystatechange)$/.test(type)) return true;
  return /^(before)?unload$|^pagehide$|rejection/.test(type) || (type === 'error' && target === window);
}

/** Where an event is dispatched in a replay. The window's `load` has the document as its target. */
function originOf(event: Event, heardAt: EventTarget): EventTarget {
  return heardAt === window || heardAt instanceof Node ? (event.composedPath()[0] ?? event.target ?? heardAt) : heardAt;
}
