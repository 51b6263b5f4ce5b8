const TABLE = String.raw`["'\x60[]?(?:main\.)?([A-Za-z_]\w*)["'\x60\]]?`;
const INSERT = new RegExp(
  String.raw`(?:^|;)\s*(?:INSERT(?:\s+OR\s+\w+)?|REPLACE)\s+INTO\s+${TABLE}\s*(?:\([^)]*\))?\s*(?:DEFAULT\s+)?VALUES\b`,
  'gi',
);
const REMOVAL = new RegExp(
  String.raw`\b(?:DELETE\s+FROM|DROP\s+TABLE(?:\s+IF\s+EXISTS)?)\s+(?:\\?${TABLE}(?![\w{$]))?`,
  'gi',
);

/** The tables to which these statements add a row. A statement that selects its rows may add none. */
export const tablesFilledBy = (sql: string) => [...sql.matchAll(INSERT)].flatMap(([, table]) => table ?? []);

/** Whether code has a statement that deletes rows from this table, or from one whose name is computed. */
export function mayDeleteFrom(code: string, table: string): boolean {
  return [...code.matchAll(REMOVAL)].some(([, name = table]) => name.toLowerCase() === table.toLowerCase());
}
