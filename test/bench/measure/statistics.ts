/** By nearest rank. NaN when there are no samples. */
export function percentile(samples: ArrayLike<number>, rank: number): number {
  const sorted = Float64Array.from(samples).sort();
  return sorted[Math.ceil((rank / 100) * sorted.length) - 1] ?? NaN;
}

export function median(samples: ArrayLike<number>): number {
  const sorted = Float64Array.from(samples).sort();
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}
