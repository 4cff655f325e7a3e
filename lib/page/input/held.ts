import { isForTool } from '../record/targets.js';
import { type EventRecord, recordOf } from './records.js';

/** For each type of event that presses a key or a button, the types that release it. */
const RELEASES = new Map([
  ['keydown', ['keyup']],
  ['mousedown', ['mouseup']],
  ['pointerdown', ['pointerup', 'pointercancel']],
  ['touchstart', ['touchend', 'touchcancel']],
]);
const PRESSES = new Map([...RELEASES].flatMap(([press, releases]) => releases.map((release) => [release, press])));

type Held<T> = Map<string, T>;
type Press = { type: string; code?: unknown; keyCode?: unknown; button?: unknown; touches?: unknown };

/** The keys and buttons that are down now, whether or not the game has been told. */
const physicallyHeld: Held<Event> = new Map();

function nameOf(pressType: string, { code, keyCode, button }: Press): string {
  if (pressType === 'keydown') return `key ${String(code || keyCode)}`;
  return pressType === 'mousedown' ? `mouse button ${Number(button ?? 0)}` : pressType.replace(/down|start/, '');
}

export function noteHeld<T extends Press>(held: Held<T>, event: T): void {
  const pressType = PRESSES.get(event.type);
  const fingersLeft = (event.touches as ArrayLike<unknown> | undefined)?.length ?? 0;
  if (pressType && fingersLeft === 0) held.delete(nameOf(pressType, event));
  // The state gets a copy of a record: an update's argument that a root reaches would not be logged by value.
  if (RELEASES.has(event.type))
    held.set(nameOf(event.type, event), event instanceof Event ? event : structuredClone(event));
}

export function notePhysicallyHeld(event: Event): void {
  // A window that has lost the focus hears of no release.
  if (event.type === 'blur') physicallyHeld.clear();
  else if (PRESSES.has(event.type) || (RELEASES.has(event.type) && !isForTool(event))) noteHeld(physicallyHeld, event);
}

/** The events that bring the game in line with what is really down. After a pause, that includes keys pressed in it. */
export function corrections(held: Held<EventRecord>, wasPaused: boolean): EventRecord[] {
  const events: EventRecord[] = [];
  for (const [name, press] of held) if (!physicallyHeld.has(name)) events.push(releaseOf(press));
  if (!wasPaused) return events;
  for (const [name, event] of physicallyHeld) {
    // A key whose default was prevented in the pause was a shortcut of the panel.
    if (event.type === 'keydown' && !held.has(name) && !event.defaultPrevented)
      events.push({ ...recordOf(event), repeat: false });
  }
  return events;
}

function releaseOf({ repeat, buttons, ...press }: EventRecord): EventRecord {
  const release = { ...structuredClone(press), type: RELEASES.get(press.type)![0] };
  return press.type === 'touchstart' ? { ...release, touches: [], targetTouches: [] } : release;
}
