import type { Internals } from '../rewind/internals.js';
import { pageCanvases, takeIsDrawn } from './pictures/canvases.js';
import { PictureRecorder } from './pictures/picture-recorder.js';
import { Redrawer } from './pictures/redrawer.js';
import { largestOf, ScreenshotOverlay } from './pictures/screenshot-overlay.js';
import { decode, type Picture } from './pictures/screenshots.js';
import type { Sight } from './sight.js';

const UNCHECKED = 'Drawn again from the state, with no stored picture to check it by';
const DOUBTFUL = 'Drawn again from the state, and may differ from what was shown';

interface Shown {
  /** The frame that it stands for, and the run which made that frame. */
  readonly frame: number;
  readonly run: object;
  readonly picture: Picture | undefined;
  readonly caption?: string;
}

/** Makes the canvases look like the frame that was restored: by the game's `draw`, a stored picture, or running that frame again. */
export class Screen {
  private readonly pictures: { recorder: PictureRecorder; redrawer: Redrawer } | undefined;
  private readonly overlay = new ScreenshotOverlay();
  /** Whether the state has been restored, and not yet drawn. */
  isStale = false;
  private shown: Shown | undefined;

  constructor(
    private readonly internals: Internals,
    private readonly sight: Sight,
    private readonly draw: (() => void) | undefined,
    maxPictureBytes: number,
  ) {
    if (maxPictureBytes === 0) return;
    const recorder = new PictureRecorder(internals, maxPictureBytes, () => draw !== undefined || sight.isWhole());
    this.pictures = { recorder, redrawer: new Redrawer(internals, recorder) };
  }

  recorded(frame: number): void {
    this.isStale = false;
    this.shown = undefined;
    this.overlay.hide();
    this.pictures?.recorder.recorded(frame);
  }

  /** Only marks the screen as stale. `refresh` draws, so that the restore which starts a replay runs no `draw`. */
  restored(): void {
    this.pictures?.recorder.leaveLive();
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
    if (this.draw) return this.draw();
    const { frame, showsReplay } = this.internals.status();
    if (!this.pictures || showsReplay) return;
    const run = this.internals.runOf(frame);
    if (this.shown?.frame !== frame || this.shown.run !== run) this.shown = { frame, run, ...this.pictureOf(frame) };
    if (this.shown.picture) this.overlay.show(this.shown.picture, this.shown.caption);
    // Neither is the game's doing.
    pageCanvases().forEach(takeIsDrawn);
    this.isStale = false;
  }

  /** The nearest stored picture. */
  preview(frame: number): CanvasImageSource | undefined {
    const { history, status } = this.internals;
    if (frame < history.first || frame > history.last || status().showsReplay) return undefined;
    const picture = this.pictures?.recorder.store.nearest(frame);
    const screenshot = picture && largestOf(picture);
    return screenshot && decode(screenshot);
  }

  dispose(): void {
    this.overlay.hide();
  }

  private pictureOf(frame: number): Pick<Shown, 'picture' | 'caption'> {
    const { internals, sight, shown } = this;
    const { recorder, redrawer } = this.pictures!;
    const stored = redrawer.stored(frame);
    if (stored) return { picture: stored };
    const isTrue = shown && !shown.caption && shown.run === internals.runOf(shown.frame);
    const redrawn = sight.isWhole() ? redrawer.redraw(frame, isTrue ? shown.picture : undefined) : undefined;
    if (redrawn?.isVerified) return { picture: redrawn.picture };
    if (redrawn?.isVerified === false) sight.doubt();
    if (redrawn && sight.isWhole())
      return { picture: redrawn.picture, caption: redrawn.isVerified === false ? DOUBTFUL : UNCHECKED };
    const nearest = recorder.store.nearest(frame) ?? redrawn?.picture;
    return { picture: nearest, caption: nearest && `Picture of frame ${nearest.frame}, the nearest stored` };
  }
}
