import type { LiveState } from '../edit/live-state.js';
import { refuse } from './line.js';
import type { Point } from './types.js';

const KEY_NAMES = [
  ...'abcdefghijklmnopqrstuvwxyz0123456789',
  ...['left', 'right', 'up', 'down', 'space', 'enter', 'tab', 'escape', 'shift', 'control', 'alt', 'meta'],
];
const PREFIX = /^(?:key|digit|arrow)/;
const SIDE = /(?<=^(?:shift|control|alt|meta))(?:left|right)$/;

export function keyName(code: string): string {
  return code.toLowerCase().replace(PREFIX, '').replace(SIDE, '');
}

/** The pointer and the keys, as the roots `mouse` and `keys`. A key is 1 or 0, so that arithmetic can use it. */
export class Controls {
  private readonly mouse = { x: 0, y: 0, z: 0, screenX: 0, screenY: 0, down: 0 };
  private readonly keys: Record<string, number> = Object.fromEntries(KEY_NAMES.map((name) => [name, 0]));
  private hasPointer = false;

  constructor(
    state: LiveState,
    private readonly toWorld: (screen: Point) => Point,
  ) {
    state.expose('mouse', this.mouse);
    state.expose('keys', this.keys);
  }

  setPointer(x: number, y: number, down = false): void {
    if (!Number.isFinite(x) || !Number.isFinite(y)) return;
    Object.assign(this.mouse, { screenX: x, screenY: y, down: Number(down) });
    this.hasPointer = true;
  }

  setKey(code: string, down: boolean): void {
    const name = keyName(String(code));
    if (Object.hasOwn(this.keys, name)) this.keys[name] = Number(down);
  }

  /** Exactly these keys are down. */
  setKeys(codes: readonly string[]): void {
    for (const name of KEY_NAMES) this.keys[name] = 0;
    for (const code of codes) this.setKey(code, true);
  }

  /** The pointer in the world. It is mapped at each read, since the camera moves under a still pointer. */
  point(): Point {
    if (!this.hasPointer) refuse('The pointer has not been seen yet. Move it over the game, or call setPointer().');
    const world = this.toWorld({ x: this.mouse.screenX, y: this.mouse.screenY });
    if (!Number.isFinite(world.x) || !Number.isFinite(world.y))
      refuse('toWorld gave no point. It must return { x, y }, with finite numbers.');
    return world;
  }

  refresh(root: string | undefined): void {
    if (root !== 'mouse' || !this.hasPointer) return;
    const { x, y, z = 0 } = this.point();
    Object.assign(this.mouse, { x, y, z });
  }
}
