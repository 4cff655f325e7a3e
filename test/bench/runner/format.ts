/** Stands where a figure was not measured. */
export const MISSING = '–';

/** To three significant digits. */
export function number(value: number, unit = ''): string {
  if (Number.isNaN(value)) return MISSING;
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 }) + unit;
}

/** For counts, where rounding would hide a near miss. */
export function whole(value: number): string {
  return Number.isNaN(value) ? MISSING : Math.round(value).toLocaleString('en-US');
}

export function time(microseconds: number): string {
  return microseconds >= 1000 ? number(microseconds / 1000, ' ms') : number(microseconds, ' µs');
}

export function times(ratio: number): string {
  return number(ratio, '×');
}

/** In decimal units: a kB is 1,000 bytes. */
export function size(bytes: number): string {
  if (bytes >= 1e6) return number(bytes / 1e6, ' MB');
  return bytes >= 1e3 ? number(bytes / 1e3, ' kB') : number(Math.round(bytes) + 0, ' B');
}

/** A Markdown table whose first column names the rows. Rows with no figure are left out, and '' is no table. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const measured = rows.filter(([, ...cells]): boolean => cells.some((cell: string): boolean => cell !== MISSING));
  if (measured.length === 0) return '';
  const widths = header.map((title: string, column: number): number =>
    Math.max(3, title.length, ...measured.map((row): number => row[column].length)),
  );
  const line = (cells: readonly string[]): string => {
    const padded = cells.map((cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column])));
    return `| ${padded.join(' | ')} |`;
  };
  const rule = widths.map((width, column): string => '-'.repeat(width - 1) + (column === 0 ? '-' : ':'));
  return [header, rule, ...measured].map(line).join('\n');
}

/** Puts words around a table, unless the filters left it empty. */
export function captioned(caption: string, markdown: string, ...notes: string[]): string[] {
  return markdown === '' ? [] : [caption, markdown, ...notes];
}
