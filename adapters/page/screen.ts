import type { Rewind } from 'tickback';
import { Album } from './pictures/album.js';
import { Camera, develop } from './pictures/camera.js';
import { largestOf, Projector } from './pictures/projector.js';
import { PAGE_ROOT, type PageState } from './state.js';
import type { Turns } from './turns.js';

/** Makes the page look like the frame that was restored: by the game's `draw`, or else from stored pictures. */
export class Screen {
  private readonly rewind: Rewind;
  private readonly album: Album | undefined;
  private readonly camera = new Camera();
  private readonly projector = new Projector();
  private isStale = false;

  constructor(
    private readonly state: PageState,
    private readonly turns: Turns,
    private readonly draw: (() => void) | undefined,
    maxPictureBytes: number,
  ) {
    this.rewind = turns.rewind;
    this.album = maxPictureBytes > 0 ? new Album(maxPictureBytes) : undefined;
  }

  recorded(frame: number): void {
    this.isStale = false;
    this.projector.hide();
    this.album?.add({ frame, time: this.state.time, shots: this.camera.shootAll() }, this.rewind.history.first);
  }

  /** The drawing waits for `refresh`: a replay starts with a restore, and must not start from what `draw` wrote. */
  restored(): void {
    this.isStale = true;
  }

  /** A replay draws for itself. If it diverges, what it drew is what there is to see. */
  replayed(): void {
    this.isStale = false;
    this.projector.hide();
  }

  refresh(): void {
    if (!this.isStale) return this.projector.follow();
    this.isStale = false;
    if (this.draw) return this.redraw(this.draw);
    const picture = this.album?.find(this.rewind.frame, this.state.time, this.rewind.history.last);
    if (picture) this.projector.show(picture, picture.time === this.state.time);
  }

  preview(frame: number): CanvasImageSource | undefined {
    const { history } = this.rewind;
    if (frame < history.first || frame > history.last) return undefined;
    const [time] = history.series(`${PAGE_ROOT}.time`, { from: frame, to: frame });
    const picture = this.album?.find(frame, time as number, history.last);
    const shot = picture && largestOf(picture);
    return shot && develop(shot);
  }

  dispose(): void {
    this.projector.hide();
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
