const MAX_ROWS = 500;

/** The part of a list of `total` rows to answer with. A window past the end shows the last rows. */
export function windowOf(asked: { from: number; to: number }, total: number): { from: number; to: number } {
  const size = clamp(asked.to - asked.from, 0, MAX_ROWS);
  const from = clamp(asked.from, 0, Math.max(0, total - size));
  return { from, to: Math.min(total, from + size) };
}

/** The whole number from `low` to `high` that is nearest to `value`. */
export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, Math.round(value) || 0));
}
