// The files that `init` puts beside a baseline: a template's, and those for git.

import { readTemplate, SCHEMA_NAME, type Template } from '../../baseline/starter.js';
import { editText, newlineOf, readBytes } from '../../formats/read.js';
import type { Scope } from '../../model/plan.js';
import { UserError } from '../../support/errors.js';
import { isFile } from '../../support/files.js';
import { basename, join } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { isThere } from '../write/move.js';
import type { FileWrite } from '../write/write.js';

/** The schema differs between releases, and traces and logs between sessions, so none is committed. */
const IGNORED = `${SCHEMA_NAME}\ntraces/\nlogs/\n`;
/** A shell cannot run a script that Git has given CRLF line ends. */
const ATTRIBUTES = 'run text eol=lf\n';

export const create = (path: string, after: Buffer, mode?: number): FileWrite => ({
  path,
  before: undefined,
  after,
  mode,
  changes: [],
});

export function templateFor(scope: Scope, name: string | undefined): Template | undefined {
  const template = name === undefined ? undefined : readTemplate(name);
  if (template?.files.length && scope.kind === 'user')
    throw new UserError(`The template "${name}" is for a project. Run init in one, without --user.`);
  return template;
}

/** A template's logs hold commands as they were typed, so git must ignore them whatever the user's file said before. */
function withIgnored({ path, after }: FileWrite, before: Buffer): FileWrite[] {
  const edited = editText(before, path, (text) => {
    const lines = text.split(/\r?\n/);
    const missing = String(after)
      .split('\n')
      .filter((line) => line && !lines.includes(line));
    return missing.length > 0
      ? [...lines.slice(0, lines.at(-1) ? undefined : -1), ...missing, ''].join(newlineOf(text))
      : text;
  });
  return edited.equals(before) ? [] : [{ path, before, after: edited, changes: [] }];
}

/** No file that is there is replaced. */
export function templateFiles(scope: Scope, template: Template | undefined) {
  const result = { writes: [] as FileWrite[], notes: [] as string[] };
  for (const { path, bytes, mode } of template?.files ?? []) {
    const write = create(join(scope.root, path), bytes, mode);
    const before = isThere(write.path) && (isFile(write.path) ? readBytes(write.path) : undefined);
    if (before === false) result.writes.push(write);
    else if (before && basename(path) === '.gitignore') result.writes.push(...withIgnored(write, before));
    else if (!before?.equals(bytes))
      result.notes.push(`${displayPath(write.path)}: kept as it is, in place of the template's.`);
  }
  return result;
}

/** The files of a new baseline. */
export function ownFiles(scope: Scope, template: Template | undefined) {
  const { writes, notes } = templateFiles(scope, template);
  const forGit = Object.entries({ '.gitignore': IGNORED, '.gitattributes': ATTRIBUTES })
    .map(([name, text]) => create(join(scope.folder, name), Buffer.from(text)))
    .filter(({ path }) => !isThere(path) && !writes.some((write) => write.path === path));
  return { writes: [...writes, ...forGit], notes };
}
