import { TickbackError } from './errors.js';

/** The actions of one tick. It is plain data, so it can be an argument of the update or the answer of an input. */
export interface ActionState<Name extends string> {
  /** Down now, or pressed and let go again since the last tick. */
  held: Record<Name, boolean>;
  /** Went down since the last tick. */
  pressed: Record<Name, boolean>;
  /** Went up since the last tick. */
  released: Record<Name, boolean>;
}

export interface Actions<Name extends string> {
  /** Call it from a key, button or network handler. A key's auto-repeat does no harm. */
  set(name: Name, down: boolean): void;
  /** Call it once a tick. The result is a new object, which the game may keep in its state. */
  sample(): ActionState<Name>;
}

/** Turns named actions into held, pressed and released for each tick. A tap shorter than a tick is not lost. */
export function createActions<const Name extends string>(names: readonly Name[]): Actions<Name> {
  const flags = (): Record<Name, boolean> =>
    Object.fromEntries(names.map((name) => [name, false])) as Record<Name, boolean>;
  const actions = new Map(names.map((name) => [name, { down: false, pressed: false, released: false }]));
  return {
    set(name, down): void {
      const action = actions.get(name);
      if (!action)
        throw new TickbackError('BAD_ARGUMENT', `There is no action named "${name}". Use one of: ${names.join(', ')}.`);
      if (down !== action.down) action[down ? 'pressed' : 'released'] = true;
      action.down = down;
    },
    sample(): ActionState<Name> {
      const state = { held: flags(), pressed: flags(), released: flags() };
      for (const [name, action] of actions) {
        state.held[name] = action.down || action.pressed;
        state.pressed[name] = action.pressed;
        state.released[name] = action.released;
        action.pressed = action.released = false;
      }
      return state;
    },
  };
}
