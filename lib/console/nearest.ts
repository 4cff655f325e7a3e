const MAX_LENGTH = 64;

/** The name that a mistyped word most likely stands for, if any is close. */
export function nearest(word: string, names: Iterable<string>): string | undefined {
  const typed = word.toLowerCase().slice(0, MAX_LENGTH);
  let best: string | undefined;
  let fewest = Math.max(1, Math.floor((typed.length + 1) / 3)) + 0.75;
  for (const name of names) {
    const known = name.toLowerCase().slice(0, MAX_LENGTH);
    const isStart = typed.length > 2 && known.startsWith(typed);
    if (!isStart && Math.abs(known.length - typed.length) > fewest) continue;
    const count = Math.min(editDistance(typed, known), isStart ? 1.5 : Infinity);
    // Any one-letter name is one edit from any other, which is no likeness.
    if (count < fewest && count < Math.max(typed.length, known.length)) [best, fewest] = [name, count];
  }
  return best;
}

/** An exact match, else one in any letter case. */
export function matching(word: string, names: Iterable<string>): string | undefined {
  const all = [...names];
  return all.includes(word) ? word : all.find((name) => name.toLowerCase() === word.toLowerCase());
}

/** The owners that have this very name, or else those that have it in any letter case. */
export function ownersOf<T>(word: string, owners: readonly T[], namesIn: (owner: T) => Iterable<string>): T[] {
  const exact = owners.filter((owner) => matching(word, namesIn(owner)) === word);
  return exact.length > 0 ? exact : owners.filter((owner) => matching(word, namesIn(owner)) !== undefined);
}

/** "Did you mean …?", or else what there is to choose from. */
export function suggestion(word: string, names: readonly string[], otherwise: string): string {
  const meant = nearest(word, names);
  return meant === undefined ? otherwise : `Did you mean ${meant}?`;
}

/** The edit distance, with two swapped letters counted as one edit. */
function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, index) => index)];
  for (let i = 1; i <= a.length; i++) {
    const row = (rows[i] = [i]);
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(rows[i - 1][j] + 1, row[j - 1] + 1, rows[i - 1][j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1])
        row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
    }
  }
  return rows[a.length][b.length];
}
