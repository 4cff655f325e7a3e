import type { Recording, Rewind } from 'tickback';
import { Camera, decode } from './pictures/camera.js';
import { largestOf, ScreenshotOverlay } from './pictures/screenshot-overlay.js';
import { ScreenshotStore } from './pictures/screenshot-store.js';
import { PAGE_ROOT, type PageState } from './state.js';
import type { Turns } from './turns.js';

/** Makes the page look like the frame that was restored: by the game's `draw`, or else from stored pictures. */
export class Screen {
  private readonly rewind: Rewind;
  private readonly screenshots: ScreenshotStore | undefined;
  private readonly camera = new Camera();
  private readonly overlay = new ScreenshotOverlay();
  private isStale = false;
  /** When the rewind's is another, the history has been replaced since the album last saw it. */
  private discarded: Recording | undefined;

  constructor(
    private readonly state: PageState,
    private readonly turns: Turns,
    private readonly draw: (() => void) | undefined,
    maxPictureBytes: number,
  ) {
    this.rewind = turns.rewind;
    this.screenshots = maxPictureBytes > 0 ? new ScreenshotStore(maxPictureBytes) : undefined;
  }

  recorded(frame: number): void {
    this.isStale = false;
    this.overlay.hide();
    // A resume needs no regrouping, since the album itself sets aside the frames that this one replaces.
    this.discarded = this.rewind.discarded;
    this.screenshots?.add(
      { frame, branch: this.state.branch, shots: this.camera.shootAll() },
      this.rewind.history.first,
    );
  }

  /** The drawing waits for `refresh`: a replay starts with a restore, and must not start from what `draw` wrote. */
  restored(): void {
    this.isStale = true;
  }

  /** A replay draws for itself. If it diverges, what it drew is what there is to see. */
  replayed(): void {
    this.isStale = false;
    this.overlay.hide();
  }

  refresh(): void {
    if (!this.isStale) return this.overlay.follow();
    this.isStale = false;
    this.followHistory();
    if (this.draw) return this.redraw(this.draw);
    const { frame } = this.rewind;
    const picture = this.screenshots?.find(frame);
    if (picture) this.overlay.show(picture, picture.frame === frame);
  }

  preview(frame: number): CanvasImageSource | undefined {
    const { history } = this.rewind;
    if (frame < history.first || frame > history.last) return undefined;
    const picture = this.screenshots?.find(frame);
    const shot = picture && largestOf(picture);
    return shot && decode(shot);
  }

  dispose(): void {
    this.overlay.hide();
  }

  private followHistory(): void {
    const { discarded, frame, history } = this.rewind;
    if (!this.screenshots) return;
    // A load that has no room to keep what it replaces leaves no `discarded` to tell by.
    const picture = this.screenshots.find(frame);
    const isForeign = picture?.frame === frame && picture.branch !== this.state.branch;
    if (discarded === this.discarded && !isForeign) return;
    this.discarded = discarded;
    const branches = history.series(`${PAGE_ROOT}.branch`);
    this.screenshots.regroup((kept) => branches[kept.frame - history.first] === kept.branch);
  }

  private redraw(draw: () => void): void {
    this.turns.isRedrawing = true;
    try {
      draw();
    } finally {
      this.turns.isRedrawing = false;
    }
  }
}
