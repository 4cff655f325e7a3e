import { createContext, penOf } from './canvases.js';
import { paint, setState } from './pen.js';
import { decode, type Picture, type Screenshot } from './screenshots.js';

/**
 * Shows pictures. A 2D canvas is painted itself, so that a game which draws only what changed resumes on the
 * right picture. Painting a WebGL canvas would disturb the game's state in it, so that gets a cover.
 */
export class ScreenshotOverlay {
  private readonly covers: { element: HTMLElement; canvas: HTMLCanvasElement }[] = [];
  /** Animations that keep a canvas from showing through its cover, without changing its style. */
  private readonly hiders: Animation[] = [];

  /** A caption says what is wrong with a picture that may not be the true one. */
  show(picture: Picture, caption?: string): void {
    this.hide();
    const main = largestOf(picture);
    for (const screenshot of picture.screenshots) {
      const { canvas, penState } = screenshot;
      const pen = penOf(canvas);
      if (pen) {
        paint(pen, decode(screenshot));
        if (!caption) setState(pen, penState!);
      } else {
        this.cover(canvas, coverFor(screenshot));
        this.hiders.push(canvas.animate({ opacity: 0 }, { fill: 'forwards' }));
      }
      if (caption && screenshot === main) this.cover(canvas, captionFor(caption));
    }
    this.follow();
  }

  /** Keeps the covers on their canvases, as the page scrolls or the panel opens. */
  follow(): void {
    for (const { element, canvas } of this.covers) {
      const [wanted, actual] = [canvas.getBoundingClientRect(), element.getBoundingClientRect()];
      const { style } = element;
      style.left = `${parseFloat(style.left) + wanted.left - actual.left}px`;
      style.top = `${parseFloat(style.top) + wanted.top - actual.top}px`;
      if (element instanceof HTMLCanvasElement)
        Object.assign(style, { width: `${wanted.width}px`, height: `${wanted.height}px` });
    }
  }

  hide(): void {
    for (const { element } of this.covers.splice(0)) element.remove();
    for (const hider of this.hiders.splice(0)) hider.cancel();
  }

  private cover(canvas: HTMLCanvasElement, element: HTMLElement): void {
    const { zIndex } = getComputedStyle(canvas);
    Object.assign(element.style, {
      position: 'absolute',
      left: '0px',
      top: '0px',
      margin: '0',
      pointerEvents: 'none',
      zIndex,
    });
    // Last among its siblings, so that no element's position changes: recorded events find their targets by those.
    canvas.parentNode?.append(element);
    this.covers.push({ element, canvas });
  }
}

export function largestOf({ screenshots }: Picture): Screenshot | undefined {
  return [...screenshots].sort((a, b) => b.width * b.height - a.width * a.height)[0];
}

function coverFor(screenshot: Screenshot): HTMLCanvasElement {
  const context = createContext(screenshot.width, screenshot.height);
  context.drawImage(decode(screenshot), 0, 0);
  const { background, border, borderRadius, imageRendering, padding } = getComputedStyle(screenshot.canvas);
  Object.assign(context.canvas.style, {
    background,
    border,
    borderRadius,
    imageRendering,
    padding,
    boxSizing: 'border-box',
  });
  return context.canvas;
}

function captionFor(text: string): HTMLElement {
  const caption = document.createElement('div');
  caption.dataset.tickback = 'caption';
  caption.textContent = text;
  caption.style.cssText = 'padding: 2px 8px; background: #000c; color: #fff; font: 12px/1.5 system-ui, sans-serif';
  return caption;
}
