import type { Rewind } from '../rewind/api.js';
import type { ScreenMapping } from '../rewind/projections.js';

const MAX_WORLDS = 16;
/** A world counts as on the screen if it was drawn within this many scans of the latest. */
const RECENT_SCANS = 4;

export interface World {
  /** A scene or a stage. */
  readonly top: object;
  /** An adapter's way to set its projection. */
  project(target: Pick<Rewind, 'setProjection'>): unknown;
  /** A value that changes each time the world is drawn. True for one that is taken to be drawn in every frame. */
  drawn(): unknown;
}

interface Entry extends World {
  mapping?: ScreenMapping;
  last: unknown;
  drawnAt: number;
}

/** The scenes that a game has made without naming one. The largest of those on the screen stands for its world. */
export class Worlds {
  private entries: Entry[] = [];
  private readonly seen = new WeakSet<object>();
  private scans = 0;

  get mapping(): ScreenMapping | undefined {
    const latest = Math.max(...this.entries.map(({ drawnAt }) => drawnAt));
    const shown = this.entries.filter(({ drawnAt }) => drawnAt >= latest - RECENT_SCANS);
    return shown.sort((a, b) => sizeOf(b.top) - sizeOf(a.top)).at(0)?.mapping;
  }

  /** `describe` is called once for each `top`. */
  add(top: object, describe: () => Omit<World, 'top'>): void {
    if (this.seen.has(top)) return;
    this.seen.add(top);
    const entry: Entry = { top, ...describe(), last: undefined, drawnAt: -Infinity };
    entry.project({
      setProjection(toScreen, options) {
        entry.mapping = { ...options, toScreen };
        return (): void => undefined;
      },
    });
    entry.last = entry.drawn();
    this.entries = [entry, ...this.entries.sort((a, b) => b.drawnAt - a.drawnAt || 0)].slice(0, MAX_WORLDS);
  }

  /** Call it before each scan. */
  sample(): void {
    this.scans++;
    for (const entry of this.entries) {
      const drawn = entry.drawn();
      if (drawn === true || drawn !== entry.last) [entry.last, entry.drawnAt] = [drawn, this.scans];
    }
  }
}

function sizeOf(top: object): number {
  const { children, meshes = children } = top as { children?: unknown; meshes?: unknown };
  return Array.isArray(meshes) ? meshes.length : 0;
}
