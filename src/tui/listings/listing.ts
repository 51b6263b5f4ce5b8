/** One thing in a view's list. */
export interface ListRow {
  /** Stable across reloads, so that the cursor and the marks stay on the row. */
  id: string;
  /** Shown above the first of the neighbours that share it. */
  heading?: string;
  /** At the far end of the heading. It also tells two headings with the same text apart. */
  aside?: string;
  /** It heads the rows below it, as an event does its hooks. */
  isHeading?: boolean;
  /** What the filter looks in. Secrets are masked. */
  words(): string;
  /** The keys under which the row's marks are kept. A row without them leaves no room for a mark. */
  markKeys?: string[];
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
    const above = rows[index - 1];
    if (row.heading && (row.heading !== above?.heading || row.aside !== above.aside))
      lines.push({ row, index, isHeading: true });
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
