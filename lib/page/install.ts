// Puts the recorder into the page, and on top of it the hooks that let `attach` rewind the page.
import type { Rewind } from 'tickback';
import { shared } from '../base/shared.js';
import type { Internals } from '../rewind/internals.js';
import { hookEffects } from './hooks/effects.js';
import { hookMicrotasks } from './hooks/microtasks.js';
import { hookRequests } from './hooks/requests.js';
import { hookTimers } from './hooks/timers.js';
import { hookListeners } from './input/listeners.js';
import type { AttachOptions } from './options.js';
import { page } from './page.js';
import { hookCanvases } from './pictures/canvases.js';
import { type Installation, installRecorder, type Prepare } from './record/install.js';
import { PageSession } from './session.js';
import { createState } from './state.js';

/** The first copy of tickback that a page loads supplies this, and the others attach through it. */
export interface Adapter {
  readonly page: typeof page;
  connect(rewind: Rewind, internals: Internals, roots: Readonly<Record<string, unknown>>, options: AttachOptions): void;
  /** Stops the log, unless something else than `attach` has a use for it. */
  switchOff(): void;
}

const slot = shared<{ adapter?: Adapter }>('page adapter', {});

export function installPage(prepare?: Prepare): Installation {
  const installation = installRecorder(prepare);
  if (slot.adapter) return installation;
  slot.adapter = {
    page,
    connect: (rewind, internals, roots, options) => new PageSession(rewind, internals, options).start(roots),
    switchOff: () => void (installation.tester ?? installation.recorder.log.stop('tickback is switched off')),
  };
  page.recorder = installation.recorder;
  page.state = createState(installation.recorder.callbacks);
  hookTimers();
  hookMicrotasks();
  hookListeners();
  hookRequests();
  hookEffects();
  hookCanvases();
  return installation;
}

/** Undefined outside a page. */
export function pageAdapter(): Adapter | undefined {
  return slot.adapter;
}
