/** A game waits for these, so they must not be lost. Any other real event is dropped during a run. */
const AWAITED = /^(load|loadend|error|message|readystatechange|canplay|canplaythrough|loadeddata|loadedmetadata)$/;

interface Queue {
  readonly events: Event[];
  /** How many events the log has given that have not really come yet. */
  owed: number;
}

/** Pairs the events that really come during a run with those of the log, by their target and type. */
export class RealEvents {
  private readonly queues = new Map<EventTarget, Map<string, Queue>>();
  private readonly seen = new WeakSet<Event>();

  notice(event: Event): void {
    if (!AWAITED.test(event.type) || this.seen.has(event)) return;
    this.seen.add(event);
    const queue = this.queueOf(event.currentTarget === window ? window : event.target!, event.type);
    if (queue.owed > 0) queue.owed--;
    else queue.events.push(event);
  }

  /** The real event that is paired with the log's next, if it has come. */
  peek(target: EventTarget, type: string): Event | undefined {
    return this.queueOf(target, type).events[0];
  }

  /** Call it when the log has given an event. */
  given(target: EventTarget, type: string): void {
    const queue = AWAITED.test(type) ? this.queueOf(target, type) : undefined;
    if (queue && !queue.events.shift()) queue.owed++;
  }

  /** Takes out those that the log has not given, the oldest first. */
  takeSurplus(): [target: EventTarget, event: Event][] {
    const surplus: [EventTarget, Event][] = [];
    for (const [target, byType] of this.queues)
      for (const { events } of byType.values()) for (const event of events.splice(0)) surplus.push([target, event]);
    return surplus.sort(([, a], [, b]) => a.timeStamp - b.timeStamp);
  }

  private queueOf(target: EventTarget, type: string): Queue {
    const byType = this.queues.get(target) ?? new Map<string, Queue>();
    this.queues.set(target, byType);
    if (!byType.has(type)) byType.set(type, { events: [], owed: 0 });
    return byType.get(type)!;
  }
}
