import { distance } from 'fastest-levenshtein';

const fold = (word: string) => word.toLowerCase().replace(/[-_ ]/g, '');

/** The known name that `word` most likely misspells, if any is close. */
export function nearest(word: string, known: Iterable<string>): string | undefined {
  const ranked = [...known].map((name) => ({ name, cost: distance(fold(word), fold(name)) }));
  const [best] = ranked.sort((a, b) => a.cost - b.cost);
  const allowed = word.length < 4 ? 1 : Math.max(2, Math.floor(word.length / 5));
  return best && best.cost <= allowed ? best.name : undefined;
}

/** `Did you mean "x"?`, or else the choices. */
export function suggestion(word: string, known: readonly string[]): string {
  const near = nearest(word, known);
  if (near) return `Did you mean "${near}"?`;
  return known.length > 0 ? `Choose from: ${known.join(', ')}.` : 'None is defined.';
}
