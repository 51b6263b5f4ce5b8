import type { OwnLayer } from '../baseline/own-layer.js';
import { LATEST_VERSION } from '../model/plan.js';
import { projectScope } from '../store/scope.js';
import { UserError } from '../support/errors.js';
import { isFile } from '../support/files.js';
import type { JsonObject } from '../support/json.js';
import { join, relative } from '../support/path.js';
import { isInside } from '../support/paths.js';
import { isRepositoryTop } from '../support/repository.js';
import { loadPlan, type Plan } from './compile.js';

export interface LayerPlan extends Plan {
  isLayer: true;
}

/** Whoever gets a package or a repository gets nothing beside it. */
function refuseScriptsOutside({ hooks, baseline }: Plan, root: string): void {
  if (!isRepositoryTop(root) && !isFile(join(root, 'package.json'))) return;
  for (const { id, action } of hooks.flatMap(({ forms }) => forms)) {
    const isOwn = 'scripts' in action && isInside(root, action.base);
    const stray = isOwn && action.scripts.find(({ path }) => !isInside(root, join(action.base, path)));
    if (stray)
      baseline.fail(
        ['hooks', id, 'run'],
        `${stray.path} is outside the layer, so other projects lack it. Move it into the layer.`,
      );
  }
}

/**
 * A layer as other projects get it: the plan of a baseline that only extends it, and sets `overrides`. That baseline is
 * never written, and its plan must never be applied.
 */
export function loadLayerPlan({ file, root }: OwnLayer, overrides: JsonObject = {}): LayerPlan {
  if (!isFile(file))
    throw new UserError(`"hookctl" names ${relative(root, file)}, which does not exist.`, {
      file: join(root, 'package.json'),
    });
  const project = projectScope(root);
  // The folder may be a project too, whose lock file, ledger and sessions say nothing of the layer.
  const scope = { ...project, state: `${project.state}-layer` };
  const text = JSON.stringify({ version: LATEST_VERSION, extends: [`./${relative(root, file)}`], ...overrides });
  const plan = loadPlan(scope, { draft: { file: join(root, 'extending.json'), text }, accepts: 'any' });
  refuseScriptsOutside(plan, root);
  return { ...plan, isLayer: true, baseline: { ...plan.baseline, file } };
}
