import type { OwnLayer } from '../baseline/own-layer.js';
import { LATEST_VERSION } from '../model/plan.js';
import { projectScope } from '../store/scope.js';
import { UserError } from '../support/errors.js';
import { isFile } from '../support/files.js';
import type { JsonObject } from '../support/json.js';
import { join, relative } from '../support/path.js';
import { loadPlan, type Plan } from './compile.js';

export interface LayerPlan extends Plan {
  isLayer: true;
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
  return { ...plan, isLayer: true, baseline: { ...plan.baseline, file } };
}
