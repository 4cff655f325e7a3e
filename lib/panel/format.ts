import type { BranchInfo } from '../inspector/types.js';

/** `1:02.50`. */
export function formatTime(frame: number, tickRate: number, decimals = 2): string {
  const unit = 10 ** decimals;
  const total = Math.floor((Math.max(0, frame) / tickRate) * unit + 1e-6) / unit;
  const seconds = (total % 60).toFixed(decimals).padStart(decimals > 0 ? decimals + 3 : 2, '0');
  return `${Math.floor(total / 60)}:${seconds}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 2 ** 20
    ? `${Number((bytes / 1024).toFixed(bytes < 10 * 1024 ? 1 : 0))} KiB`
    : `${Number((bytes / 2 ** 20).toFixed(1))} MiB`;
}

/** Rounds a fraction for a narrow place. Whole numbers, NaN and -0 stay as they are. */
export function shorten(text: string, digits = 6): string {
  const value = Number(text);
  return Number.isFinite(value) && !Number.isInteger(value) ? String(Number(value.toPrecision(digits))) : text;
}

export function countOf(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function percent(share: number): string {
  return `${share * 100}%`;
}

/** The names that are truthy, for a `class` attribute. */
export function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(' ');
}

export function nameOfBranch({ id, kind, name, to }: BranchInfo): string {
  return name ?? (kind === 'edits' ? `Edits at frame ${to}` : `Branch ${id}`);
}
