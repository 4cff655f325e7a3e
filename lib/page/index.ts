import { shareHost } from '../base/host.js';
import { toStringStandIn } from '../base/stand-ins.js';
import { hookEffects } from './hooks/effects.js';
import { hookRequests } from './hooks/requests.js';
import { hookStorage } from './hooks/storage.js';
import { hookTime } from './hooks/time.js';
import { hookTimers } from './hooks/timers.js';
import { hookGamepads } from './input/gamepads.js';
import { hookListeners } from './input/listeners.js';
import { hookCanvases } from './pictures/screenshots.js';

export { attach, detach } from './attach.js';
export type { AttachOptions } from './options.js';

if (typeof document !== 'undefined') {
  shareHost();
  Function.prototype.toString = toStringStandIn(Function.prototype.toString);
  hookTime();
  hookTimers();
  hookListeners();
  hookRequests();
  hookGamepads();
  hookEffects();
  hookStorage();
  hookCanvases();
}
