// The game passes its own copy of GSAP, of any version, so its types are not imported.

/** What `import { gsap } from 'gsap'` gives. */
export interface GsapLibrary {
  readonly version: string;
  readonly globalTimeline: object;
  updateRoot(time: number): void;
}

/** A tween or a timeline, with the private fields that the adapter uses. */
export interface Animation {
  readonly vars: Record<string, unknown>;
  parent: Animation | null;
  _first?: Animation | null;
  _next: Animation | null;
  _prev: Animation | null;
  /** Its own time, its start on its parent's, and its speed. */
  _tTime: number;
  _start: number;
  _ts: number;
  /** True while it is paused. */
  _ps: boolean;
  /** Settles the promise of its `then`. */
  _prom: object | 0;
  _targets?: object[];
  /** The first of a tween's property tweens. */
  _pt?: PropTween;
}

/** Moves one property: `r` works out the value, and `set` writes it. */
export interface PropTween {
  readonly _next?: PropTween;
  readonly p: string;
  readonly r: object;
  readonly set: object;
}

type Class = new (...args: never[]) => object;
export type TickerListener = (...args: number[]) => void;

export interface Gsap extends GsapLibrary {
  readonly globalTimeline: Animation & { getChildren(): Animation[] };
  readonly core: Record<'Animation' | 'Tween' | 'Timeline' | 'PropTween', Class> & { getCache(target: object): object };
  readonly plugins: Record<string, (Class & { prototype: Record<string, unknown> }) | undefined>;
  readonly ticker: {
    readonly _listeners: TickerListener[];
    readonly time: number;
    sleep(): void;
    wake(): void;
    tick(): void;
  };
  to(target: object, vars: object): Animation & { progress(share: number): void; kill(): void };
  config(): { autoSleep: number };
  defaults(): Record<string, unknown>;
  parseEase(): Record<string, unknown>;
}
