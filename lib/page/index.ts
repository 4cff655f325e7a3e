import { hookEffects } from './hooks/effects.js';
import { hookStorage } from './hooks/storage.js';
import { hookTime } from './hooks/time.js';
import { hookTimers } from './hooks/timers.js';
import { hookGamepads } from './input/gamepads.js';
import { hookListeners } from './input/listeners.js';
import { hookCanvases } from './pictures/camera.js';

export { attach, detach } from './attach.js';
export type { AttachOptions } from './options.js';

// By now every module above has loaded, the core and the panel among them, and has taken the real time and timers.
if (typeof document !== 'undefined') {
  hookTime();
  hookTimers();
  hookListeners();
  hookGamepads();
  hookEffects();
  hookStorage();
  hookCanvases();
}
