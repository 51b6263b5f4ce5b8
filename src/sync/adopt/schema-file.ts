import { join } from 'node:path';
import { editorSchema } from '../../baseline/schema.js';
import { SCHEMA_NAME } from '../../baseline/starter.js';
import { readBytes } from '../../formats/read.js';
import { fileLabel } from '../../model/profile.js';
import type { Plan } from '../../plan/compile.js';
import { describeError, isExpected } from '../../support/errors.js';
import { tryParseJson, valueAt } from '../../support/json.js';
import { createFile, writeOrThrow } from '../write/write.js';

/**
 * Keeps the copy of the editor schema current, beside a baseline that links it. Call with the scope's lock held.
 * Returns what kept it from that, which costs no hook anything.
 */
export async function refreshSchema({ scope, baseline }: Plan): Promise<string[]> {
  const path = join(scope.folder, SCHEMA_NAME);
  if (!baseline.layers.at(-1)?.text.includes(`$schema=./${SCHEMA_NAME}`)) return [];
  const schema = editorSchema();
  const after = Buffer.from(`${JSON.stringify(schema)}\n`);
  try {
    const before = readBytes(path);
    if (!before) await createFile(scope, path, after);
    else if (valueAt(tryParseJson(before.toString()), ['title']) !== schema.title)
      return [`${fileLabel(path)} is not hookctl's schema, so it is left alone. Remove it, and \`apply\` writes that.`];
    else if (!before.equals(after)) await writeOrThrow(scope, 'new schema', [{ path, before, after, changes: [] }]);
    return [];
  } catch (error) {
    if (!isExpected(error)) throw error;
    return [describeError(error)];
  }
}
