import { join } from 'node:path';
import {
  EditedCopy,
  LAYERS,
  type Manifest,
  manifestPath,
  readManifest,
  wayToRestore,
} from '../../baseline/vendored.js';
import type { Scope } from '../../model/plan.js';
import { meanwhile } from '../../plan/denied-tools.js';
import { vendorFolder } from '../../store/scope.js';
import { isExpected } from '../../support/errors.js';
import { displayPath, isInside } from '../../support/paths.js';
import { someOf } from '../../support/text.js';
import { contentsOf, editsOf } from '../../sync/vendor/folder.js';
import type { DoctorContext } from '../context.js';
import { defineRule, type RuleFinding } from '../rule.js';

/** A manifest that cannot be read keeps the baseline from loading, and is reported for that. */
function soundManifest(scope: Scope): Manifest | undefined {
  try {
    return readManifest(scope);
  } catch (error) {
    if (isExpected(error)) return undefined;
    throw error;
  }
}

export function editedFiles({ scope, disk }: Pick<DoctorContext, 'scope' | 'disk'>): RuleFinding[] {
  const manifest = disk.isFile(manifestPath(scope)) ? soundManifest(scope) : undefined;
  if (!manifest) return [];
  const folder = vendorFolder(scope);
  const contents = contentsOf(scope);
  for (const path of [...contents.folders, ...contents.names.map((name) => join(folder, name))]) disk.watched.add(path);
  const { changed, missing, added } = editsOf(scope, manifest, contents);
  const [first] = [...changed, ...missing, ...added];
  if (first === undefined) return [];
  const edits = Object.entries({ changed, missing, added })
    .filter(([, names]) => names.length > 0)
    .map(([kind, names]) => `${kind}: ${someOf(names, 3)}`);
  // A layer's script may write a file beside itself.
  const isHarmless = changed.length + missing.length === 0 && added.every((name) => isInside(LAYERS, name));
  return [
    {
      severity: isHarmless ? 'warning' : 'error',
      message: `${displayPath(folder)} does not match its digests, so the hooks may not be the ones that were reviewed (${edits.join('; ')}).`,
      fix: wayToRestore(scope),
      file: join(folder, first),
    },
  ];
}

export const vendorEdited = defineRule({
  id: 'vendor-edited',
  description: 'A vendored file is not as hookctl wrote it',
  check(context) {
    const edits = editedFiles(context);
    // A session start has already said why a baseline does not load.
    const refused = context.broken.flatMap(({ scope, error }): RuleFinding[] =>
      error instanceof EditedCopy && !context.atSessionStart
        ? [
            {
              severity: 'error',
              message: `The ${scope.kind} baseline cannot be applied: ${error.problem}. ${meanwhile(scope)}`,
              fix: wayToRestore(scope),
              file: error.place?.file,
            },
          ]
        : [],
    );
    return [...refused, ...edits.filter(({ file }) => !refused.some((each) => each.file === file))];
  },
});
