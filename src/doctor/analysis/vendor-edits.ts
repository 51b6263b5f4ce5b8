import { LAYERS, type Manifest, manifestPath, RUNTIME, readManifest, wayToRestore } from '../../baseline/vendored.js';
import type { Scope } from '../../model/plan.js';
import { vendorFolder } from '../../store/scope.js';
import { isExpected } from '../../support/errors.js';
import { join } from '../../support/path.js';
import { displayPath, isInside } from '../../support/paths.js';
import { someOf } from '../../support/text.js';
import { contentsOf, editsOf } from '../../sync/vendor/folder.js';
import type { DoctorContext } from '../context.js';
import type { RuleFinding } from '../rule.js';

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
  const [folder, file] = [vendorFolder(scope), manifestPath(scope)];
  if (!disk.isFile(file)) {
    const message = `${displayPath(file)} is missing, so the hookctl beside it cannot be checked, and no vendored layer is used.`;
    return disk.stat(join(folder, RUNTIME, 'dist'))
      ? [{ severity: 'error', message, fix: wayToRestore(scope), file }]
      : [];
  }
  const manifest = soundManifest(scope);
  if (!manifest) return [];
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
