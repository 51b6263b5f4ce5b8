import type { Change } from '../../model/change.js';

/** One thing in a view's list. */
export interface ListRow {
  /** Stable across reloads, so that the cursor and the marks stay on the row. */
  id: string;
  /** Shown above the first of the neighbours that share it. */
  heading?: string;
  /** What the filter looks in. Secrets are masked. */
  words(): string;
  /** Present when the row can be marked. */
  change?: Change;
}

export interface Listing<Row extends ListRow> {
  rows: Row[];
  /** The id of the row that the cursor starts on, if not the first. */
  start?: string;
  /** The number on the view's tab. */
  badge?: number;
  /** What to say when there are no rows. */
  empty: string;
  /** The rows are still being read. */
  isPending?: boolean;
}

/** A row, or the heading above it. */
interface ListLine<Row> {
  row: Row;
  index: number;
  isHeading: boolean;
}

export function listLines<Row extends ListRow>(rows: readonly Row[]): ListLine<Row>[] {
  const lines: ListLine<Row>[] = [];
  for (const [index, row] of rows.entries()) {
    if (row.heading && row.heading !== rows[index - 1]?.heading) lines.push({ row, index, isHeading: true });
    lines.push({ row, index, isHeading: false });
  }
  return lines;
}

export function matchingRows<Row extends ListRow>(rows: Row[], filter: string): Row[] {
  const terms = filter.toLowerCase().split(' ').filter(Boolean);
  if (terms.length === 0) return rows;
  return rows.filter((row) => {
    const words = `${row.heading ?? ''} ${row.words()}`.toLowerCase();
    return terms.every((term) => words.includes(term));
  });
}
