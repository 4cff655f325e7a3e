import { A_STRING, checkArgument } from '../base/check.js';
import { type DebugShape, packShape } from '../base/shapes.js';
import type { Notes } from '../timeline/notes.js';
import { Switches } from './switches.js';

const MAX_SHAPES = 20_000;

export type Drawing = DebugShape | readonly DebugShape[];

/** Puts the shapes that the game draws into the notes of the frame being made. */
export class DebugShapes {
  readonly layers = new Switches('enableLayers');
  /** How many shapes each layer has in the open frame. Its list may still hold more, from the frame before. */
  private readonly counts = new Map<string, number>();
  /** The notes that `counts` is about. A resume and a replay bring others. */
  private counted: Notes | undefined;

  constructor(
    private readonly target: () => Notes | undefined,
    private readonly warnOnce: (key: string, message: string) => void,
  ) {}

  draw(layer: string, given: Drawing | (() => Drawing)): void {
    checkArgument("A layer's name", layer, A_STRING);
    const notes = this.target();
    if (!notes || !this.layers.isOn(layer)) return;
    const drawing = typeof given === 'function' ? given() : given;
    if (Array.isArray(drawing)) for (const shape of drawing as DebugShape[]) this.add(notes, layer, shape);
    else this.add(notes, layer, drawing as DebugShape);
  }

  /** Drops the shapes that this frame did not draw again. */
  closeFrame(notes: Notes): void {
    if (!notes.shapes) return;
    const counts = this.countsFor(notes);
    for (const [layer, rows] of notes.shapes) {
      if (counts.has(layer)) rows.length = counts.get(layer)!;
      else notes.shapes.delete(layer);
    }
    counts.clear();
  }

  private add(notes: Notes, layer: string, shape: DebugShape): void {
    const counts = this.countsFor(notes);
    const count = counts.get(layer) ?? 0;
    if (count === MAX_SHAPES)
      return this.warnOnce(
        'shapes',
        `A layer keeps the first ${MAX_SHAPES} shapes of a frame. Draw fewer in ${layer}.`,
      );
    const rows = notes.shapes?.get(layer) ?? [];
    rows[count] = packShape(shape, rows[count] ?? []);
    if (count === 0) (notes.shapes ??= new Map()).set(layer, rows);
    counts.set(layer, count + 1);
  }

  private countsFor(notes: Notes): Map<string, number> {
    if (notes !== this.counted) this.counts.clear();
    this.counted = notes;
    return this.counts;
  }
}
