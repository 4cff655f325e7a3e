import { realStorage } from '../base/host.js';
import { parsePath } from '../base/path.js';
import type { SeriesKey } from '../inspector/types.js';

const STORAGE_KEY = 'tickback.panel';

export const DOCKS = ['bottom', 'right', 'left'] as const;
export const THEMES = ['auto', 'light', 'dark'] as const;
export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8];

/** What the panel remembers between visits. It is plain data, so that the console can set it. */
export interface Settings {
  visible: boolean;
  dock: (typeof DOCKS)[number];
  /** In pixels: the height when docked at the bottom, and the width at a side. */
  height: number;
  width: number;
  theme: (typeof THEMES)[number];
  tab: string;
  speed: number;
  /** The paths that are open in the tree. */
  open: string[];
  table: string;
  graphs: SeriesKey[];
  sharedScale: boolean;
  /** The layers of debug shapes that are not drawn over the game. */
  hiddenLayers: string[];
  /** The `KeyboardEvent.code` that opens the console. */
  consoleKey: string;
  /** When the crashed run that was last dismissed had been saved. */
  dismissedRun: number;
}

function defaults(): Settings {
  return {
    visible: true,
    dock: 'bottom',
    // A phone's narrow panel stacks its controls, and its game is short.
    height: innerWidth < 600 ? Math.round(innerHeight * 0.58) : Math.min(360, Math.round(innerHeight / 2)),
    width: 460,
    theme: 'auto',
    tab: 'state',
    speed: 1,
    open: [],
    table: '',
    graphs: [{ plot: 'frameTime' }],
    sharedScale: false,
    hiddenLayers: [],
    consoleKey: 'Backquote',
    dismissedRun: 0,
  };
}

function isPath(text: unknown): boolean {
  try {
    return parsePath(text as string).length > 0;
  } catch {
    return false;
  }
}

function isSeriesKey(key: unknown): boolean {
  if (typeof key !== 'object' || key === null) return false;
  return 'path' in key ? isPath(key.path) : 'plot' in key && typeof key.plot === 'string';
}

const isPositive = (value: unknown): boolean => Number.isFinite(value) && (value as number) > 0;

const CHECKS: Partial<Record<keyof Settings, (value: unknown) => boolean>> = {
  dock: (value) => DOCKS.some((dock) => dock === value),
  theme: (value) => THEMES.some((theme) => theme === value),
  height: isPositive,
  width: isPositive,
  speed: isPositive,
  open: (value) => Array.isArray(value) && value.every(isPath),
  hiddenLayers: Array.isArray,
  graphs: (value) => Array.isArray(value) && value.every(isSeriesKey),
};

/** Puts the default in place of each setting that is missing or makes no sense. */
export function repair(settings: Partial<Settings>): Settings {
  for (const [name, fallback] of Object.entries(defaults()) as [keyof Settings, unknown][]) {
    const value = settings[name];
    if (!(CHECKS[name]?.(value) ?? typeof value === typeof fallback)) Object.assign(settings, { [name]: fallback });
  }
  return settings as Settings;
}

export function loadSettings(): Settings {
  try {
    return repair({ ...(JSON.parse(realStorage()?.getItem(STORAGE_KEY) ?? '{}') as Partial<Settings>) });
  } catch {
    return defaults();
  }
}

export function saveSettings(settings: Settings): void {
  try {
    realStorage()?.setItem(STORAGE_KEY, JSON.stringify(settings));
  } catch {
    // Where storage is refused or full, the layout lasts for this visit.
  }
}
