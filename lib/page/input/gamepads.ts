import { hookMethod } from '../hooks/patch.js';
import { isRepeating, page } from '../page.js';
import { copyGamepad } from './records.js';

/** Gamepads are polled, so each poll is an input. */
export function hookGamepads(): void {
  hookMethod(Navigator.prototype, 'getGamepads', (getGamepads) => () => {
    const turns = page.attachment?.turns;
    const pads = Array.from(getGamepads.call(navigator) as ArrayLike<Gamepad | null>);
    if (!turns?.isRunning) return pads;
    const copies = turns.ask('gamepads', () => pads.map((pad) => pad && copyGamepad(pad)));
    const rumbling = isRepeating() ? [] : pads;
    return copies.map(
      (copy, index) => copy && { ...copy, vibrationActuator: rumbling[index]?.vibrationActuator ?? null },
    );
  });
}
