import { freePipeData } from './pipe-listeners.js';

/**
 * Texts that look alike share a texture. Early versions of Pixi 8 go on drawing a text's old texture if its new one exists
 * already, and after a rewind it often does: the same text in the abandoned future has it. So those give theirs up.
 */
export class AbandonedTexts {
  private readonly texts = new Set<WeakRef<object>>();
  private readonly known = new WeakSet<object>();

  /** Call it for each container that the history reaches. */
  note(view: object): void {
    if (!('_didTextUpdate' in view) || this.known.has(view)) return;
    this.known.add(view);
    this.texts.add(new WeakRef(view));
  }

  freeAllBut(restored: ReadonlySet<object>): void {
    for (const reference of this.texts) {
      const text = reference.deref();
      if (!text) this.texts.delete(reference);
      else if (!restored.has(text)) freePipeData(text);
    }
  }
}
