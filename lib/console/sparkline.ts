const BARS = '▁▂▃▄▅▆▇█';
const PLOT_WIDTH = 45;

/** Each bar shows the value furthest from the mean of its frames, so that a one-frame spike stays visible. */
export function sparkline(numbers: readonly number[], low: number, high: number): string {
  const size = Math.ceil(numbers.length / PLOT_WIDTH);
  return Array.from({ length: Math.ceil(numbers.length / size) }, (_, bar) => {
    const bucket = numbers.slice(bar * size, (bar + 1) * size).filter(Number.isFinite);
    if (bucket.length === 0) return ' ';
    const mean = bucket.reduce((sum, value) => sum + value / bucket.length, 0);
    const value = bucket.reduce((a, b) => (Math.abs(b - mean) > Math.abs(a - mean) ? b : a));
    return BARS[Math.round(((value - low) / (high - low) || 0) * (BARS.length - 1))];
  }).join('');
}
