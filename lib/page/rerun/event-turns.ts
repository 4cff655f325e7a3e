import { expectEvent } from '../input/listeners.js';
import type { Fields, Line } from '../log/format.js';
import type { PageLog, Turn } from '../log/types.js';
import { nameOf } from '../record/addresses.js';
import type { Installation } from '../record/install.js';
import { callListeners, dispatch, pathOf } from './dispatch.js';
import { LOAD_SECONDS, type Loads } from './loads.js';
import { loggedEvent } from './logged-event.js';
import { RealEvents } from './real-events.js';
import { isStandIn } from './stand-ins.js';
import { type Steps, until } from './steps.js';
import { isStored, type Unpacker } from './unpack.js';
import type { Verdict } from './verdict.js';

type EventTurn = Turn<typeof Line.Event>;

/** Gives the page the events of a log. */
export class EventTurns {
  readonly real = new RealEvents();

  constructor(
    private readonly installation: () => Installation,
    private readonly log: PageLog,
    private readonly loads: Loads,
    private readonly unpacker: Unpacker,
    private readonly verdict: Verdict,
  ) {}

  /** Waits until what the event tells of has really happened. */
  *waitFor({ type, fields }: EventTurn, target: EventTarget): Steps {
    const { loads, verdict, real } = this;
    const kind = this.installation().recorder.events.kinds.get(target) ?? '';
    const isDownload = kind.startsWith('asset ');
    if (type === 'message' && !isStored(fields.data) && !isStandIn(target)) {
      if (!(yield* until(() => real.peek(target, type) !== undefined, LOAD_SECONDS)))
        verdict.stall(`a message from ${kind || 'a frame or a port'}`);
    } else if (isDownload ? /^(load|loadend|readystatechange)$/.test(type) : type === 'load' && !kind) {
      const name = isDownload
        ? kind.slice('asset '.length)
        : target === window
          ? "the page's load"
          : nameOf((target as HTMLImageElement).src);
      const hasLoadedBefore = !isDownload || this.log.assets.get(name)?.has('hash');
      if (!(yield* until(() => loads.hasLoaded(target) !== undefined, LOAD_SECONDS))) verdict.stall(name);
      else if (!loads.hasLoaded(target) && hasLoadedBefore) verdict.missing(name);
    }
  }

  *give({ type, fields, time }: EventTurn, target: EventTarget): Steps {
    const { recorder, adoptHandlers } = this.installation();
    const path = pathOf(target, type, fields.composed === true);
    const own = { type, target, timeStamp: time, ...this.messageOf(type, fields, target) };
    const event = loggedEvent(fields, own, path);
    if (fields.isExcluded)
      this.verdict.warn("The game has excluded a socket's messages from its log, so it is given empty ones.");
    this.real.given(target, type);
    prepare(type, fields, target);
    adoptHandlers(path, type);
    expectEvent(event);
    recorder.events.begin(type, target, fields, time);
    yield* dispatch(recorder, event, path);
    // A link within the page is followed, as by a real click.
    const link =
      type === 'click' && !event.defaultPrevented && target instanceof Element && target.closest('a[href^="#"]');
    if (link) history.replaceState(history.state, '', link.getAttribute('href'));
  }

  /** Gives the page an event that the log does not have. */
  *giveReal(target: EventTarget, event: Event): Steps {
    const { recorder } = this.installation();
    for (const name of ['target', 'currentTarget'])
      Object.defineProperty(event, name, { value: target, configurable: true });
    recorder.events.log(event, target);
    yield* callListeners(recorder, target, event, () => true);
  }

  private messageOf(type: string, fields: Fields, target: EventTarget): object {
    if (!('isFromSelf' in fields)) return {};
    if (isStored(fields.data)) return { data: this.unpacker.unpack(fields.data) };
    const { data, ports = [] } = (this.real.peek(target, type) ?? {}) as Partial<MessageEvent<unknown>>;
    return { data, ports };
  }
}

/** Does to an element what the browser had done to it before the event. */
function prepare(type: string, { field }: Fields, target: EventTarget): void {
  if (!(target instanceof HTMLElement)) return;
  if (type === 'focus' || type === 'focusin') target.focus({ preventScroll: true });
  const { value, checked } = Object(field) as Fields;
  // Past the element's own setters, which React uses to tell its own changes from the player's.
  const set = (name: string, to: unknown): boolean =>
    Reflect.set(Object.getPrototypeOf(target) as object, name, to, target);
  if (typeof value !== 'string') return;
  if (target.matches('input:not([type=file i]),textarea,select')) set('value', value);
  else if (target.isContentEditable && !target.matches('script,style')) target.textContent = value;
  if (target instanceof HTMLInputElement) set('checked', checked);
}
