import { hookMethod } from '../hooks/patch.js';
import { page } from '../page.js';

export function copyGamepad({ id, index, connected, mapping, timestamp, axes, buttons }: Gamepad): object {
  const copies = buttons.map(({ pressed, touched, value }) => ({ pressed, touched, value }));
  return { id, index, connected, mapping, timestamp, axes: [...axes], buttons: copies };
}

/** Gamepads are polled, so each poll is an input. */
export function hookGamepads(): void {
  hookMethod(Navigator.prototype, 'getGamepads', (getGamepads) => () => {
    const turns = page.attachment?.turns;
    const pads = Array.from(getGamepads.call(navigator) as ArrayLike<Gamepad | null>);
    if (!turns?.isRunning) return pads;
    const copies = turns.ask('gamepads', () => pads.map((pad) => pad && copyGamepad(pad)));
    const rumbling = turns.isRepeating ? [] : pads;
    return copies.map(
      (copy, index) => copy && { ...copy, vibrationActuator: rumbling[index]?.vibrationActuator ?? null },
    );
  });
}
