import type { Axes } from '../../../inspector/world/types.js';

export type Mode = '2D' | '3D';

export interface Pose {
  position: number[];
  target: number[];
  zoom: number;
}

/** What the world view remembers between visits. */
export interface Remembered {
  mode?: Mode;
  axes?: Axes;
  hidden?: string[];
  poses?: Partial<Record<Mode, Pose>>;
}

export function recall(scope: string): Remembered {
  try {
    return { ...(JSON.parse(localStorage.getItem(`tickback.world.${scope}`) ?? '{}') as Remembered) };
  } catch {
    return {};
  }
}

export function remember(scope: string, changes: Remembered): void {
  try {
    localStorage.setItem(`tickback.world.${scope}`, JSON.stringify({ ...recall(scope), ...changes }));
  } catch {
    // Where storage is refused or full, the view starts afresh each time.
  }
}
