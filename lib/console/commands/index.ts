import type { Command } from '../session.js';
import { CALL_COMMANDS } from './call.js';
import { EDIT_COMMANDS } from './edit.js';
import { HISTORY_COMMANDS } from './history.js';
import { META_COMMANDS } from './meta.js';
import { MOUSE_COMMANDS } from './mouse.js';
import { PIN_COMMANDS } from './pin.js';
import { SAVE_COMMANDS } from './saves.js';
import { SHOW_COMMANDS } from './show.js';
import { TIME_COMMANDS } from './time.js';

/** In the order that `list` shows them. */
export const COMMANDS: readonly Command[] = [
  ...SHOW_COMMANDS,
  ...EDIT_COMMANDS,
  ...CALL_COMMANDS,
  ...PIN_COMMANDS,
  ...MOUSE_COMMANDS,
  ...SAVE_COMMANDS,
  ...TIME_COMMANDS,
  ...HISTORY_COMMANDS,
  ...META_COMMANDS,
];
