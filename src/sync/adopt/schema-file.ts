import { caseFilesIn, casesFolder } from '../../baseline/case-file.js';
import { casesEditorSchema } from '../../baseline/case-schema.js';
import { editorSchema } from '../../baseline/schema.js';
import { SCHEMA_NAME } from '../../baseline/starter.js';
import { readBytes, readText } from '../../formats/read.js';
import type { Scope } from '../../model/plan.js';
import { fileLabel } from '../../model/profile.js';
import type { Plan } from '../../plan/compile.js';
import { describeError, isExpected } from '../../support/errors.js';
import { tryParseJson, valueAt } from '../../support/json.js';
import { join } from '../../support/path.js';
import { createFile, writeOrThrow } from '../write/write.js';

async function refreshCopy(scope: Scope, folder: string, schema: { title: string }): Promise<string[]> {
  const path = join(folder, SCHEMA_NAME);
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

export const SCHEMA_LINK = `$schema=./${SCHEMA_NAME}`;

/** As `refreshSchema`, for the case files alone. */
export async function refreshCasesSchema(scope: Scope): Promise<string[]> {
  // A file in a subfolder links the same copy, by `../`.
  const links = (file: string) => {
    try {
      return readText(file)
        ?.replace(/=(\.\.\/)+/, '=./')
        .includes(SCHEMA_LINK);
    } catch {
      // `test --cases` reports a file that cannot be read.
      return false;
    }
  };
  const folder = casesFolder(scope);
  return caseFilesIn(folder).files.some(links) ? refreshCopy(scope, folder, casesEditorSchema()) : [];
}

/**
 * Keeps a copy of the editor schema current beside a baseline that links it, and likewise beside case files. Call with
 * the scope's lock held. Returns what kept it from that, which costs no hook anything.
 */
export async function refreshSchema({ scope, baseline }: Plan): Promise<string[]> {
  const isLinked = baseline.layers.at(-1)?.text.includes(SCHEMA_LINK);
  const notes = isLinked ? await refreshCopy(scope, scope.folder, editorSchema()) : [];
  return [...notes, ...(await refreshCasesSchema(scope))];
}
