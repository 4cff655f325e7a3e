import type { Recording, Rewind } from 'tickback';
import { PAGE_ROOT } from '../base/page-root.js';
import { CanvasReader, decode } from './pictures/screenshots.js';
import { largestOf, ScreenshotOverlay } from './pictures/screenshot-overlay.js';
import { ScreenshotStore } from './pictures/screenshot-store.js';
import type { PageState } from './state.js';

/** Makes the page look like the frame that was restored: by the game's `draw`, or else from stored pictures. */
export class Screen {
  private readonly store: ScreenshotStore | undefined;
  private readonly canvasReader = new CanvasReader();
  private readonly overlay = new ScreenshotOverlay();
  /** Whether the state has been restored, and not yet drawn. */
  isStale = false;
  /** The last `rewind.discarded` that was seen. A different one means that the history has been replaced. */
  private discarded: Recording | undefined;

  constructor(
    private readonly rewind: Rewind,
    private readonly state: PageState,
    private readonly draw: (() => void) | undefined,
    maxPictureBytes: number,
  ) {
    this.store = maxPictureBytes > 0 ? new ScreenshotStore(maxPictureBytes) : undefined;
  }

  recorded(frame: number): void {
    this.isStale = false;
    this.overlay.hide();
    // A resume needs no regrouping, since the store itself sets aside the frames that this one replaces.
    this.discarded = this.rewind.discarded;
    this.store?.add(
      { frame, branch: this.state.branch, screenshots: this.canvasReader.readAll() },
      this.rewind.history.first,
    );
  }

  /** Only marks the screen as stale. `refresh` draws, so that the restore which starts a replay runs no `draw`. */
  restored(): void {
    this.isStale = true;
  }

  /** In a replay the game draws as it runs, and after a divergence that drawing stays on the screen. */
  replayed(): void {
    this.isStale = false;
    this.overlay.hide();
  }

  refresh(): void {
    if (!this.isStale) return this.overlay.follow();
    this.isStale = false;
    this.followHistory();
    if (this.draw) return this.draw();
    const { frame } = this.rewind;
    const picture = this.store?.find(frame);
    if (picture) this.overlay.show(picture, picture.frame === frame);
  }

  preview(frame: number): CanvasImageSource | undefined {
    const { history } = this.rewind;
    if (frame < history.first || frame > history.last) return undefined;
    const picture = this.store?.find(frame);
    const screenshot = picture && largestOf(picture);
    return screenshot && decode(screenshot);
  }

  dispose(): void {
    this.overlay.hide();
  }

  private followHistory(): void {
    const { discarded, frame, history } = this.rewind;
    if (!this.store) return;
    // A load keeps no `discarded` when memory is short, so the picture's branch is checked too.
    const picture = this.store.find(frame);
    const isForeign = picture?.frame === frame && picture.branch !== this.state.branch;
    if (discarded === this.discarded && !isForeign) return;
    this.discarded = discarded;
    const branches = history.series(`${PAGE_ROOT}.branch`);
    this.store.regroup((kept) => branches[kept.frame - history.first] === kept.branch);
  }
}
