import { createRequire } from 'node:module';

/** For hook scripts that a test writes: a path that `require` takes. */
export const SQLITE = createRequire(import.meta.url).resolve('node-sqlite3-wasm');

export function sql(box, file, statements) {
  const database = new (createRequire(import.meta.url)(SQLITE).Database)(box.path(file));
  try {
    database.exec(statements);
  } finally {
    database.close();
  }
}

/** A table of 564 rows, in one of which somebody filled `advice` by hand. */
export function auditTable(box) {
  sql(
    box,
    'audit.db',
    `CREATE TABLE dispatches (id INTEGER PRIMARY KEY, advice TEXT);
     WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 564) INSERT INTO dispatches (id) SELECT i FROM n;
     UPDATE dispatches SET advice = 'manual probe' WHERE id = 7;`,
  );
  return box;
}

export const ADVISES = `#!/usr/bin/env node
const database = new (require(${JSON.stringify(SQLITE)}).Database)(process.env.CLAUDE_PROJECT_DIR + '/audit.db');
database.run("INSERT INTO dispatches (advice) VALUES ('prefer the small model')");
database.close();
`;
export const ADVISES_NOTHING = '#!/usr/bin/env node\n// PreToolUse: records advice.\n';
