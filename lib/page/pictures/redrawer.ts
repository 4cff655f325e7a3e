// Makes the picture of a frame that has no stored one, by having the game run that frame again.
import type { Internals, RunFrames } from '../../rewind/internals.js';
import { pageCanvases, penOf, takeIsDrawn } from './canvases.js';
import { paint, setState, stateOf } from './pen.js';
import type { PictureRecorder } from './picture-recorder.js';
import { CanvasReader, decode, type Picture, type Screenshot, screenshotOf } from './screenshots.js';
import { areSame } from './tiles.js';

/** Up to so many frames, running all of them from a stored picture is quicker than finding out whether that is needed. */
const SHORT_RUN = 4;
/** More would hold up a scrub for too long. */
const MAX_RUN = 120;
/** A frame before the one that is wanted leaves the context's styles as that frame expects them. */
const WARM_UP = 1;
const ODD_COLOUR = '#fe01fd';

export interface Redrawn {
  readonly picture: Picture;
  /** Whether drawing a stored picture again in the same way gave the same pixels. Undefined if none is stored. */
  readonly isVerified: boolean | undefined;
}

export class Redrawer {
  /** A picture that is only shown need not be scaled down. */
  private readonly reader = new CanvasReader(Infinity);
  private readonly verdicts = new WeakMap<Picture, boolean>();

  constructor(
    private readonly internals: Pick<Internals, 'revisit' | 'history'>,
    private readonly recorder: PictureRecorder,
  ) {}

  /** The picture of a frame from the stored ones alone. Undefined if a canvas was drawn on both before and after that frame. */
  stored(frame: number): Picture | undefined {
    const { recorder } = this;
    const pictures = recorder.store.around(frame);
    // A 2D canvas that the frame's own picture lacks was made later.
    const isLater = (canvas: HTMLCanvasElement): boolean =>
      pictures[0]?.frame === frame && penOf(canvas) !== undefined && !screenshotOf(pictures[0], canvas);
    const canvases = pageCanvases().filter((canvas) => !isLater(canvas));
    const screenshots = canvases.flatMap((canvas) => findIn(pictures, canvas, recorder.drawnAt(canvas, frame)) ?? []);
    return screenshots.length === canvases.length ? { frame, screenshots } : undefined;
  }

  /** `shown` is a true picture of another frame, which may be nearer than a stored one. */
  redraw(frame: number, shown: Picture | undefined): Redrawn | undefined {
    const [before, after] = this.recorder.store.around(frame);
    const base = shown && shown.frame < frame && shown.frame > (before?.frame ?? -1) ? shown : before;
    const pens = pageCanvases().flatMap((canvas) => penOf(canvas) ?? []);
    const penStates = pens.map(stateOf);
    try {
      return this.internals.revisit((run) => {
        const picture = this.draw(run, frame, [base, after]);
        return picture && { picture, isVerified: this.verify(run, after) ?? this.verify(run, before) };
      });
    } finally {
      pens.forEach((pen, index) => setState(pen, penStates[index]));
    }
  }

  /** State that is out of sight, or pixels that the game keeps elsewhere, make this fail. */
  private verify(run: RunFrames, reference: Picture | undefined): boolean | undefined {
    const { recorder, verdicts } = this;
    if (!reference) return undefined;
    if (!verdicts.has(reference)) {
      // A layer that was drawn earlier may be a download's doing, which does not run again.
      const frame = Math.max(...reference.screenshots.map(({ drawnAt }) => drawnAt));
      const stored = reference.screenshots.filter(({ drawnAt }) => drawnAt === frame);
      const canvases = stored.map(({ canvas }) => canvas);
      const [base] = recorder.store.around(frame - 1);
      const again = stored.length > 0 && this.drawTogether(run, frame, canvases, base, recorder.reader);
      if (!again) return undefined;
      verdicts.set(
        reference,
        again.every((screenshot, index) => looksSame(screenshot, stored[index])),
      );
    }
    return verdicts.get(reference);
  }

  /** The first of the known pictures is of an earlier frame. */
  private draw(run: RunFrames, frame: number, known: (Picture | undefined)[]): Picture | undefined {
    const screenshots: Screenshot[] = [];
    const wanted = new Map<number, HTMLCanvasElement[]>();
    for (const canvas of pageCanvases()) {
      const drawnAt = this.recorder.drawnAt(canvas, frame);
      const screenshot = findIn(known, canvas, drawnAt);
      if (screenshot) screenshots.push(screenshot);
      else wanted.set(drawnAt, [...(wanted.get(drawnAt) ?? []), canvas]);
    }
    for (const [drawnAt, canvases] of wanted) {
      const drawn = this.drawTogether(run, drawnAt, canvases, known[0], this.reader);
      if (!drawn) return undefined;
      screenshots.push(...drawn);
    }
    return { frame, screenshots };
  }

  /** For canvases that one frame drew on. */
  private drawTogether(
    run: RunFrames,
    frame: number,
    canvases: readonly HTMLCanvasElement[],
    base: Picture | undefined,
    reader: CanvasReader,
  ): Screenshot[] | undefined {
    const attempt = (from: number, colour?: string): Screenshot[] | undefined => {
      const prepareAll = (): void => canvases.forEach((canvas) => prepare(canvas, screenshotOf(base, canvas), colour));
      const isDrawn = from < frame && run(from, frame, prepareAll) && canvases.every(takeIsDrawn);
      return isDrawn ? canvases.map((canvas) => reader.read(canvas, frame)) : undefined;
    };
    const { first } = this.internals.history;
    const start = Math.max(first, frame - 1 - WARM_UP);
    const with2d = canvases.filter(penOf);
    if (with2d.length === 0) return attempt(start);

    const hasBase = base !== undefined && base.frame >= first && base.frame < frame;
    const gap = hasBase && with2d.every((canvas) => screenshotOf(base, canvas)) ? frame - base.frame : Infinity;
    if (gap > SHORT_RUN) {
      // Most games paint over everything in each frame. Then it does not matter what they start on.
      const [one, other] = [attempt(start, ODD_COLOUR), attempt(start, 'transparent')];
      if (one && other?.every((screenshot, index) => looksSame(screenshot, one[index]))) return other;
    }
    return gap <= MAX_RUN ? attempt(frame - gap) : undefined;
  }
}

function findIn(pictures: (Picture | undefined)[], canvas: HTMLCanvasElement, drawnAt: number): Screenshot | undefined {
  return pictures.map((picture) => screenshotOf(picture, canvas)).find((screenshot) => screenshot?.drawnAt === drawnAt);
}

/** Makes a 2D canvas as it was in `base`, or all of one colour. */
function prepare(canvas: HTMLCanvasElement, base: Screenshot | undefined, colour: string | undefined): void {
  const pen = penOf(canvas);
  if (pen) paint(pen, colour ?? decode(base!));
  if (pen && base?.penState) setState(pen, base.penState);
  takeIsDrawn(canvas);
}

function looksSame(one: Screenshot, other: Screenshot): boolean {
  return !one.copy && !other.copy && one.width === other.width && areSame(one.tiles, other.tiles);
}
