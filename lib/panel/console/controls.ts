import { listen } from '../../base/host.js';
import type { ConsoleControls } from '../../inspector/inspector.js';

/** The pointer and the keys as the game has them: what happens inside the panel is left out. */
export class PageControls {
  private pointer: { x: number; y: number; down: boolean } | undefined;
  private canvas: HTMLCanvasElement | undefined;
  private readonly keys = new Set<string>();

  constructor(
    private readonly root: ShadowRoot,
    private readonly changed: () => void,
  ) {}

  /** Returns a function that stops it. */
  start(): () => void {
    const onPointer = (event: PointerEvent): void => {
      const path = event.composedPath();
      if (!path.includes(this.root)) {
        this.pointer = { x: event.clientX, y: event.clientY, down: event.buttons > 0 };
        if (path[0] instanceof HTMLCanvasElement) this.canvas = path[0];
      } else if (this.pointer && event.buttons === 0) this.pointer.down = false;
    };
    const listeners: Record<string, (event: never) => unknown> = {
      pointermove: onPointer,
      pointerdown: onPointer,
      pointerup: onPointer,
      keydown: (event: KeyboardEvent) => event.composedPath().includes(this.root) || this.keys.add(event.code),
      keyup: (event: KeyboardEvent) => this.keys.delete(event.code),
      blur: (event: FocusEvent) => event.target === window && this.keys.clear(),
    };
    const removers = Object.entries(listeners).map(([type, listener]) => {
      const hear = (event: Event): void => {
        const before = this.summary();
        listener(event as never);
        if (this.summary() !== before) this.changed();
      };
      return listen(window, type, hear, { capture: true, passive: true });
    });
    return () => removers.forEach((remove) => remove());
  }

  read(): ConsoleControls {
    const { pointer } = this;
    const keys = [...this.keys];
    const canvas = this.canvas?.isConnected ? this.canvas : document.querySelector('canvas');
    const box = pointer && canvas?.getBoundingClientRect();
    if (!pointer || !canvas || !box?.width || !box.height) return { pointer, keys };
    const x = ((pointer.x - box.left - canvas.clientLeft) * canvas.width) / canvas.clientWidth;
    const y = ((pointer.y - box.top - canvas.clientTop) * canvas.height) / canvas.clientHeight;
    return { pointer: { ...pointer, x, y }, keys };
  }

  private summary(): string {
    const { x, y, down } = this.pointer ?? {};
    return `${x} ${y} ${down} ${this.keys.size}`;
  }
}
