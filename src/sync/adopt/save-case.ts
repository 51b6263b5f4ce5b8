import { Document, visit } from 'yaml';
import { casesFolder } from '../../baseline/case-file.js';
import type { CaseStep } from '../../baseline/case-schema.js';
import type { Scope } from '../../model/plan.js';
import { withScopeLock } from '../../store/lock.js';
import { UserError } from '../../support/errors.js';
import { statOf } from '../../support/files.js';
import { join } from '../../support/path.js';
import { writeOrThrow } from '../write/write.js';
import { refreshCasesSchema, SCHEMA_LINK } from './schema-file.js';

const ONE_LINE = 100;

/** Where a new case of this name goes. */
export function newCaseFile(scope: Scope, name: string): string {
  const stem = name
    .replace(/\.ya?ml$/, '')
    .replace(/[^\p{L}\p{N}_]+/gu, '-')
    .slice(0, 60)
    .replace(/^-|-$/g, '');
  if (!stem) throw new UserError(`"${name}" cannot name a case. Use words, such as "no force push".`);
  const file = join(casesFolder(scope), `${stem}.yaml`);
  if (statOf(file)) throw new UserError('this file exists already. Choose another name.', { file });
  return file;
}

function caseText(name: string, steps: readonly CaseStep[]): string {
  const document = new Document({ cases: [{ name, steps }] }, { aliasDuplicateObjects: false });
  document.commentBefore = ` yaml-language-server: ${SCHEMA_LINK}`;
  visit(document, {
    Map(_key, node) {
      const text = JSON.stringify(node);
      if (!node.has('steps') && !node.has('cases')) node.flow = text.length < ONE_LINE && !text.includes('\\n');
    },
  });
  return document.toString({ lineWidth: 0 });
}

/** Writes a file of one case. Returns notes for the user. */
export function saveCase(scope: Scope, path: string, name: string, steps: readonly CaseStep[]): Promise<string[]> {
  return withScopeLock(scope, async () => {
    const after = Buffer.from(caseText(name, steps));
    await writeOrThrow(scope, 'new case', [{ path, before: undefined, after, changes: [] }]);
    return refreshCasesSchema(scope);
  });
}
