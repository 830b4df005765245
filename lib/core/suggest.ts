/** The candidate that `word` is most likely a slip for, if any is close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = fold(word);
  let best: string | undefined;
  let bestScore = Infinity;
  for (const candidate of candidates) {
    const known = fold(candidate);
    const allowed = Math.max(1, Math.floor(Math.min(typed.length, known.length) / 3));
    const gap = Math.abs(typed.length - known.length);
    let score = gap <= allowed ? editDistance(typed, known) : Infinity;
    if (score > allowed) {
      // `storageClassName` for `storageClass` is many edits away, but no less plain.
      const extendsOther =
        Math.min(typed.length, known.length) >= 4 && (typed.includes(known) || known.includes(typed));
      score = extendsOther ? 100 + gap : Infinity;
    }
    if (score < bestScore) [best, bestScore] = [candidate, score];
  }
  return best;
}

/** Whether a guess of `nearest` is a few letters away, and not a longer or shorter name. */
export const isSlip = (word: string, guess: string | undefined): guess is string =>
  guess !== undefined && Math.abs(guess.length - word.length) <= 2;

/** A fix that names the nearest candidate, or else lists them. */
export function didYouMean(word: string, candidates: readonly string[]): string {
  const guess = nearest(word, candidates);
  if (guess !== undefined) return `did you mean "${guess}"?`;
  if (candidates.length === 0 || candidates.length > 30) return 'remove it, or check its spelling.';
  return `use one of: ${candidates.join(', ')}.`;
}

function fold(word: string): string {
  return word.toLowerCase().replace(/[-_]/g, '');
}

/** Insertions, deletions, substitutions and swaps of neighbours. */
function editDistance(a: string, b: string): number {
  let twoBack: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  const at = (row: number[], j: number): number => row[j] ?? Infinity;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(twoBack, j - 2) + 1 : Infinity;
      const change = at(previous, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      row.push(Math.min(at(previous, j) + 1, at(row, j - 1) + 1, change, swap));
    }
    [twoBack, previous] = [previous, row];
  }
  return at(previous, b.length);
}
