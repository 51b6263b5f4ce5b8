import { readFileSync } from 'node:fs';
import { casesFolder } from '../../baseline/case-file.js';
import { chooseSubject } from '../../clients/canonical/subject.js';
import { printInline } from '../../formats/yaml-print.js';
import type { Scope } from '../../model/plan.js';
import { statOf } from '../../support/files.js';
import { packageRoot } from '../../support/package.js';
import { join } from '../../support/path.js';
import type { FileWrite } from '../write/write.js';

/** The cases of a new guard, on a tool that its matcher takes. A file that is there already is left alone. */
export function guardCases(scope: Scope, id: string, match: string | undefined): FileWrite[] {
  const path = join(casesFolder(scope), `${id}.yaml`);
  if (statOf(path)) return [];
  const tool = chooseSubject('PreToolUse', [{ match }], []) ?? 'Bash';
  const template = readFileSync(join(packageRoot, 'templates', 'hooks', 'guard.cases.yaml'), 'utf8');
  const text = template
    .replace('"{{id}}"', printInline(id, true))
    .replace(/command: cat ([\w.-]+)/g, (command, file) =>
      tool === 'Bash' ? command : `tool: ${printInline(tool, true)}, input: { file_path: ${file} }`,
    );
  return [{ path, before: undefined, after: Buffer.from(text), changes: [] }];
}
