import { realNow } from '../../base/host.js';
import type { Internals } from '../../rewind/internals.js';
import { FrameTable } from '../frame-table.js';
import { type IdleCanvases, NONE_IDLE, pageCanvases, penOf, takeIsDrawn } from './canvases.js';
import { ScreenshotStore } from './screenshot-store.js';
import { CanvasReader, MAX_STORED_PIXELS, type Screenshot } from './screenshots.js';

/** The time that pictures may take of the average frame, if the game can draw the others again. */
const MS_PER_FRAME = 0.25;
/** A picture counts as at least this slow, since a page's timer may be too coarse to measure one. */
const PIXELS_PER_MS = 200_000;
/** One slow picture, as in a garbage collection, must not leave a long gap. */
const MAX_GAP = 120;
/** Gaps start short and grow, since the pictures of a game's start-up cannot be drawn again to check others by. */
const FIRST_GAP = 8;
const GAP_GROWTH = 3;

interface LiveFrame {
  readonly frame: number;
  readonly run: object;
  readonly idle: IdleCanvases;
  hasPicture: boolean;
}

/** Notes in each frame which canvases were drawn on, and stores a picture as often as time allows. */
export class PictureRecorder {
  readonly store: ScreenshotStore;
  readonly reader = new CanvasReader(MAX_STORED_PIXELS);
  private readonly idleCanvases: FrameTable<IdleCanvases>;
  /** Each canvas's newest screenshot, until the game is moved. */
  private newest = new WeakMap<HTMLCanvasElement, Screenshot>();
  private nextFrame = -Infinity;
  /** The newest frame, as long as the canvases show it. */
  private live: LiveFrame | undefined;

  /** `canRedraw` says whether the game can draw a frame that has no picture. */
  constructor(
    private readonly internals: Pick<Internals, 'runOf' | 'history'>,
    maxBytes: number,
    private readonly canRedraw: () => boolean,
  ) {
    this.store = new ScreenshotStore(maxBytes, internals);
    this.idleCanvases = new FrameTable(internals);
  }

  recorded(frame: number): void {
    const canvases = pageCanvases();
    const idle = this.noteIdle(frame, canvases);
    if (!this.live) this.nextFrame = frame;
    this.live = { frame, run: this.internals.runOf(frame), idle, hasPicture: false };
    const drawn = canvases.filter((canvas) => !idle.has(canvas));
    // WebGL can be read only in a frame that draws, so a picture that is due waits for one.
    if (drawn.length === 0 || (frame < this.nextFrame && this.canRedraw())) return;
    const start = realNow();
    const screenshots = this.take(this.live, canvases, true);
    const pixels = drawn.reduce((sum, { width, height }) => sum + width * height, 0);
    const cost = Math.max(realNow() - start, pixels / PIXELS_PER_MS);
    const gap = Math.min(cost / MS_PER_FRAME, MAX_GAP, Math.max(FIRST_GAP, frame * GAP_GROWTH));
    // What cannot be read cannot be checked, so it is copied in every frame.
    this.nextFrame = screenshots.some(({ copy }) => copy) ? frame : frame + gap;
  }

  /** Call it at each restore. A game that draws only what changed must be able to go on from the newest frame's very pixels. */
  leaveLive(): void {
    const { live } = this;
    if (!live) return;
    const canvases = pageCanvases();
    if (!live.hasPicture && canvases.some(penOf)) this.take(live, canvases, false);
    this.live = undefined;
    this.newest = new WeakMap();
  }

  /** The last frame, up to this one, that drew on a canvas. */
  drawnAt(canvas: HTMLCanvasElement, frame: number): number {
    return this.idleCanvases.get(frame)?.get(canvas) ?? frame;
  }

  private noteIdle(frame: number, canvases: readonly HTMLCanvasElement[]): IdleCanvases {
    const idle = canvases.filter((canvas) => !takeIsDrawn(canvas));
    if (idle.length === 0) return NONE_IDLE;
    const before = this.idleCanvases.get(frame - 1) ?? NONE_IDLE;
    const isAsBefore = idle.length === before.size && idle.every((canvas) => before.has(canvas));
    const now = isAsBefore ? before : new Map(idle.map((canvas) => [canvas, before.get(canvas) ?? frame - 1]));
    this.idleCanvases.set(frame, now);
    return now;
  }

  /** `isFresh` is true in the task that made the frame. Where WebGL's picture is gone, an older one stands in. */
  private take(live: LiveFrame, canvases: readonly HTMLCanvasElement[], isFresh: boolean): Screenshot[] {
    const { frame, run, idle } = live;
    const screenshots = canvases.flatMap((canvas) => {
      const [newest, drawnAt] = [this.newest.get(canvas), idle.get(canvas) ?? frame];
      const isGone = !penOf(canvas) && (drawnAt < frame || !isFresh);
      if (newest?.drawnAt === drawnAt || isGone) return newest ?? [];
      const screenshot = this.reader.read(canvas, drawnAt);
      // WebGL's drawing was an earlier task's, or went to a texture.
      if (newest && !penOf(canvas) && this.reader.wasBlank(canvas)) return newest;
      this.newest.set(canvas, screenshot);
      return screenshot;
    });
    this.store.add({ frame, screenshots }, run);
    live.hasPicture = true;
    return screenshots;
  }
}
