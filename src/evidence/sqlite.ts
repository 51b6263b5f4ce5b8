import { constants, copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { UserError } from '../support/errors.js';
import { realPath, stampsOf, statOf, unchanged } from '../support/files.js';
import { join } from '../support/path.js';

export interface RowCount {
  filled: number;
  total: number;
  /** The part that is missing, if the rows cannot be counted. */
  lacks?: 'file' | 'table' | 'column';
}

const COPY_ATTEMPTS = 3;
const SIZE_LIMIT = 1024 ** 3;
/** The suffixes of the database, its write-ahead log and its rollback journal. */
const PARTS = ['', '-wal', '-journal'];

const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;

export const databaseFiles = (path: string) => PARTS.map((part) => realPath(path) + part);

/** The reader would put a lock beside the file and cannot share a WAL, so it gets a copy. */
function copyDatabase(path: string, copy: string): void {
  const files = databaseFiles(path);
  for (let attempt = 0; attempt < COPY_ATTEMPTS; attempt++) {
    const stamps = stampsOf(files);
    for (const [index, file] of files.entries()) {
      rmSync(copy + PARTS[index], { force: true });
      if (existsSync(file)) copyFileSync(file, copy + PARTS[index], constants.COPYFILE_FICLONE);
    }
    if (unchanged(stamps)) return;
  }
  throw new UserError('it kept changing while it was read');
}

async function query(copy: string, table: string, column: string | undefined): Promise<RowCount> {
  const { default: sqlite } = await import('node-sqlite3-wasm');
  const database = new sqlite.Database(copy);
  try {
    database.exec('PRAGMA locking_mode=EXCLUSIVE');
    const columns = database.all('SELECT name FROM pragma_table_xinfo(?)', [table]).map(({ name }) => String(name));
    if (columns.length === 0) return { filled: 0, total: 0, lacks: 'table' };
    // SQLite reads an unknown quoted name as a string, which would count as filled in every row.
    const lacksColumn = column !== undefined && !columns.some((name) => name.toLowerCase() === column.toLowerCase());
    const counted = lacksColumn ? 'NULL' : column === undefined ? '*' : `NULLIF(${quoted(column)}, '')`;
    const row = database.get(`SELECT count(${counted}) AS filled, count(*) AS total FROM ${quoted(table)}`);
    return { filled: Number(row?.filled), total: Number(row?.total), ...(lacksColumn && { lacks: 'column' }) };
  } finally {
    database.close();
  }
}

/** Counts a table's rows, and those in which a column is neither null nor empty. The database is left untouched. */
export async function countRows(path: string, table: string, column: string | undefined): Promise<RowCount> {
  const stat = statOf(path);
  if (!stat) return { filled: 0, total: 0, lacks: 'file' };
  if (!stat.isFile()) throw new UserError('it is not a plain file');
  if (stat.size > SIZE_LIMIT) throw new UserError('it is over 1 GB, the limit');
  const folder = mkdtempSync(join(tmpdir(), 'hookctl-db-'));
  try {
    copyDatabase(path, join(folder, 'copy.db'));
    return await query(join(folder, 'copy.db'), table, column);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
