import type { Axes } from '../../../inspector/world/types.js';

export type Mode = '2D' | '3D';

export interface Pose {
  position: number[];
  target: number[];
  zoom: number;
}

/** What the world view remembers between visits. */
export interface WorldSettings {
  mode?: Mode;
  axes?: Axes;
  hidden?: string[];
  /** What is open beside the world. */
  beside?: 'State' | 'Table';
  poses?: Partial<Record<Mode, Pose>>;
}

export function loadWorldSettings(scope: string): WorldSettings {
  try {
    return { ...(JSON.parse(localStorage.getItem(`tickback.world.${scope}`) ?? '{}') as WorldSettings) };
  } catch {
    return {};
  }
}

export function saveWorldSettings(scope: string, changes: WorldSettings): void {
  try {
    localStorage.setItem(`tickback.world.${scope}`, JSON.stringify({ ...loadWorldSettings(scope), ...changes }));
  } catch {
    // Where storage is refused or full, the view starts afresh each time.
  }
}
