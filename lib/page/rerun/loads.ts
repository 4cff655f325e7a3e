// In a run from the start, files come as fast as they come. This makes the run wait for them, and them for the run.
import { listen } from '../../base/host.js';
import { Line } from '../log/format.js';
import type { PageLog } from '../log/types.js';
import { nameOf } from '../record/addresses.js';
import type { Recorder } from '../record/recorder.js';
import { hookAccessor } from '../turns/patch.js';
import { type Steps, until } from './steps.js';

/** How long a file may take. */
export const LOAD_SECONDS = 20;

/** Code that is kept from running until its turn: an import, or a script with its name. */
interface HeldCode {
  readonly script?: string;
  start(): void;
  isDone(): boolean;
}

/** Create it before the recorder's hooks are in place. */
export class Loads {
  private readonly held: HeldCode[] = [];
  private readonly images = new Set<HTMLImageElement>();
  /** For each script that the game has added: whether it has loaded, once that is known. */
  private readonly scripts = new WeakMap<object, boolean | undefined>();

  constructor(
    private readonly recorder: Recorder,
    log: PageLog,
  ) {
    const { held, images, scripts } = this;
    const inTurns = new Set(log.turns.map((turn) => turn.kind === Line.Unseen && turn.script));
    const addresses = new WeakMap<object, string>();
    hookAccessor(HTMLImageElement.prototype, 'src', (_, set) => ({
      set(address): void {
        if (recorder.player) images.add(this as HTMLImageElement);
        set.call(this, address);
      },
    }));
    hookAccessor(HTMLScriptElement.prototype, 'src', (get, set) => ({
      get(): unknown {
        return addresses.get(this as object) ?? get.call(this);
      },
      set(address): void {
        const element = this as HTMLScriptElement;
        const script = nameOf(address);
        const start = (): void => void (addresses.delete(element), set.call(element, address));
        scripts.set(element, undefined);
        for (const type of ['load', 'error']) listen(element, type, () => scripts.set(element, type === 'load'));
        if (!recorder.player || !inTurns.has(script)) return start();
        addresses.set(element, new URL(String(address), document.baseURI).href);
        held.push({ script, start, isDone: () => scripts.get(element) !== undefined });
      },
    }));
  }

  import(load: () => Promise<unknown>): Promise<unknown> {
    return new Promise((resolve, reject) => {
      let isDone = false;
      const start = (): void =>
        void load()
          .then(resolve, reject)
          .finally(() => (isDone = true));
      this.held.push({ start, isDone: () => isDone });
    });
  }

  addPageImages(): void {
    for (const image of Array.from(document.images)) this.images.add(image);
  }

  /** A game may draw an image that it has not waited for, since the log says that it is complete. */
  *waitForImages(): Steps {
    for (const image of this.images) {
      if (image.loading !== 'lazy') yield* until(() => image.complete, LOAD_SECONDS);
      this.images.delete(image);
    }
  }

  /** Lets the script of this name run, or else the oldest import. Returns whether there was one. */
  *releaseFor(script: string): Steps<boolean> {
    const code = this.held.find((each) => each.script === script) ?? this.held.find((each) => !each.script);
    if (code) yield* this.release(code);
    return code !== undefined;
  }

  /** Returns whether any code was held. */
  *releaseAll(): Steps<boolean> {
    const all = [...this.held];
    for (const code of all) yield* this.release(code);
    return all.length > 0;
  }

  /** Whether a target has really loaded. Undefined while it is still loading. */
  hasLoaded(target: EventTarget): boolean | undefined {
    if (target instanceof HTMLImageElement)
      return target.complete ? target.naturalWidth > 0 || /\.svg|svg\+/.test(target.src) : undefined;
    if (target instanceof XMLHttpRequest)
      return target.readyState === target.DONE ? target.status > 0 && target.status < 400 : undefined;
    if (target instanceof FileReader) return target.readyState !== target.LOADING || undefined;
    if (target === window) return document.readyState === 'complete' || undefined;
    return this.scripts.has(target) ? this.scripts.get(target) : true;
  }

  /** A module that awaits at its top is not done until later turns have run, so the wait ends when its code runs too. */
  private *release(code: HeldCode): Steps {
    const { unseenScripts } = this.recorder;
    this.held.splice(this.held.indexOf(code), 1);
    code.start();
    yield* until(() => code.isDone() || this.recorder.unseenScripts > unseenScripts, LOAD_SECONDS);
    yield;
  }
}
