import type { Rewind } from 'tickback';
import { hitTestFor, type InputRecord, recordOf, Targets, transformsFor } from './input-record.js';
import { PastEvent } from './past-event.js';
import { replacing } from './replacing.js';
import type { Game, KeyboardManager, Pointer } from './types.js';

/** The InputManager's method for each type of event. */
const HANDLERS: Readonly<Record<string, string>> = {
  mousedown: 'onMouseDown',
  mouseup: 'onMouseUp',
  mousemove: 'onMouseMove',
  wheel: 'onMouseWheel',
  mouseover: 'setCanvasOver',
  mouseout: 'setCanvasOut',
  touchstart: 'onTouchStart',
  touchmove: 'onTouchMove',
  touchend: 'onTouchEnd',
  touchcancel: 'onTouchCancel',
};

/** Phaser acts on an event as it comes. This keeps it for the next step, where a replay can deliver it again. */
export class InputQueue {
  private records: InputRecord[] = [];
  private isDelivering = false;
  /** What the player is really holding, which a rewind does not change. */
  private readonly heldKeys = new Map<number, InputRecord>();
  private heldButtons = 0;
  private readonly targets: Targets;

  constructor(
    private readonly game: Game,
    private readonly rewind: Rewind,
  ) {
    const { input } = game;
    this.targets = new Targets(game.canvas);
    for (const method of Object.values(HANDLERS)) {
      const handle = Reflect.get(input, method) as (event: Event) => void;
      Reflect.set(input, method, (event: Event) => (this.isDelivering ? handle.call(input, event) : this.add(event)));
    }
    if (input.keyboard?.target) this.listenInPlaceOf(input.keyboard);
    const onBlur = (): void => this.heldKeys.clear();
    addEventListener('blur', onBlur);
    game.events.on('destroy', () => removeEventListener('blur', onBlur));
  }

  /** The events since the last step, in game time. After a pause they also bring the game up to what is held now. */
  take(time: number, lag: number, wasPaused: boolean): InputRecord[] {
    const { records } = this;
    this.records = [];
    for (const record of records) record.timeStamp -= lag;
    return wasPaused ? [...records, ...this.catchUp(time, records)] : records;
  }

  deliver(record: InputRecord): void {
    const { input } = this.game;
    const event = new PastEvent(record, this.targets);
    this.isDelivering = true;
    try {
      if (record.type in HANDLERS) this.withLayoutOf(record, () => Reflect.get(input, HANDLERS[record.type])(event));
      else replacing(input.keyboard!, { queue: [event] }, () => input.events.emit('process'));
    } finally {
      this.isDelivering = false;
    }
  }

  /** Phaser's questions about the page get the answers that they had when the event came. */
  private withLayoutOf(record: InputRecord, action: () => void): void {
    const hitTest = record.type === 'touchmove' ? { elementFromPoint: hitTestFor(record, this.game) } : {};
    replacing(this.game.scale, transformsFor(record), () => replacing(document, hitTest, action));
  }

  private add(event: Event): void {
    const record = recordOf(event, this.game, this.targets);
    if (record.type === 'keydown') this.heldKeys.set(record.keyCode!, record);
    else if (record.type === 'keyup') this.heldKeys.delete(record.keyCode!);
    this.heldButtons = record.buttons ?? this.heldButtons;
    if (this.rewind.paused) this.records.length = 0;
    else this.records.push(record);
  }

  private listenInPlaceOf(keyboard: KeyboardManager): void {
    const { enabled } = keyboard;
    const onKey = (event: KeyboardEvent): void => {
      if (event.defaultPrevented || !keyboard.enabled) return;
      this.add(event);
      const isModified = event.altKey || event.ctrlKey || event.shiftKey || event.metaKey;
      if (keyboard.preventDefault && !isModified && keyboard.captures.includes(event.keyCode)) event.preventDefault();
    };
    keyboard.stopListeners();
    // Under these names Phaser removes the listeners when the game is destroyed.
    Object.assign(keyboard, { enabled, onKeyDown: onKey, onKeyUp: onKey });
    for (const type of ['keydown', 'keyup']) keyboard.target.addEventListener(type, onKey as EventListener);
  }

  /** Without this, a key that was down in the restored frame would stay down until it was pressed again. */
  private catchUp(timeStamp: number, fresh: readonly InputRecord[]): InputRecord[] {
    const { scene, input } = this.game;
    const keys = scene.scenes.flatMap(({ sys }) => sys.input?.keyboard?.keys.flatMap((key) => key ?? []) ?? []);
    const changes = new Map<number, InputRecord>();
    for (const { keyCode, isDown } of keys) {
      const held = this.heldKeys.get(keyCode);
      if (isDown === Boolean(held) || fresh.some((record) => record.keyCode === keyCode)) continue;
      changes.set(keyCode, { ...(held ?? { type: 'keyup', keyCode }), timeStamp });
    }
    const lifted = input.pointers.filter((each) => each.isDown && (each !== input.mousePointer || !this.heldButtons));
    return [...changes.values(), ...lifted.map((pointer) => this.releaseOf(pointer, timeStamp))];
  }

  private releaseOf(pointer: Pointer, timeStamp: number): InputRecord {
    const { x, y, button, identifier } = pointer;
    const targetId = this.targets.idOf(this.game.canvas);
    const place = { type: 'mouseup', timeStamp, targetId, pageX: x, pageY: y, gameX: x, gameY: y };
    if (pointer === this.game.input.mousePointer) return { ...place, button, buttons: 0 };
    return { ...place, type: 'touchend', changedTouches: [{ ...place, identifier }] };
  }
}
