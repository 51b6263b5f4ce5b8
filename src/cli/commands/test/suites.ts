// Which case files `test --cases` runs, and on which hooks.

import { caseFilesIn, casesFolder, EXAMPLE_CASE } from '../../../baseline/case-file.js';
import { readText } from '../../../formats/read.js';
import type { Scope } from '../../../model/plan.js';
import type { Plan } from '../../../plan/compile.js';
import { UserError } from '../../../support/errors.js';
import { realPath, statOf } from '../../../support/files.js';
import { dirname, join, resolve } from '../../../support/path.js';
import { displayPath, isInside } from '../../../support/paths.js';
import { oneLine } from '../../../support/text.js';
import { clientsOf, committedHooks, type HookSet, hookSetOf } from '../../../testing/hook-set.js';
import { say } from '../../output.js';
import { usersPlan, type View } from './find-hooks.js';

export interface Suite {
  hooks: HookSet;
  files: string[];
}

export function describeSkipped(skipped: readonly string[]): string[] {
  const names = skipped.map((path) => oneLine(displayPath(path))).join(', ');
  return names
    ? [`Skipped ${names}. A case file ends in .yaml or .yml, and is neither hidden nor in node_modules.`]
    : [];
}

const hasCases = (scope: Scope) => caseFilesIn(casesFolder(scope)).files.length > 0;

/** The user's baseline is tested when the cases are its own, or when files are named and the project has no hooks. */
function hooksFor(view: View, named: readonly string[]): HookSet {
  const { context, layer } = view;
  const plan = view.plan ?? layer;
  const own = hookSetOf(context, committedHooks(context), plan);
  const isEmpty = !plan && clientsOf(own).length === 0;
  const users = usersPlan(view);
  const areUsers = ({ scope }: HookSet) =>
    named.length > 0
      ? isEmpty || named.every((name) => isInside(casesFolder(scope), resolve(name)))
      : !layer && !hasCases(context.scope) && hasCases(scope);
  if (users && areUsers(users)) return users;
  if (!isEmpty) return own;
  const [problem] = context.files.flatMap(({ error }) => error ?? []);
  throw (
    problem ??
    new UserError(`This ${context.scope.kind} has no baseline, and no hook in its own files, to run cases on.`)
  );
}

const layersFolder = ({ baseline }: Plan) => join(dirname(baseline.file), 'tests');

/** A layer's folder of cases may hold the package's other tests, and their data. */
function layersCases(folder: string) {
  const files = caseFilesIn(folder).files.filter((file) =>
    /^\W*cases\W?:|\bsteps\W?:.*\bexpect\W?:/ms.test(readText(file) ?? ''),
  );
  return { files, skipped: [] };
}

/** The cases beside a layer are played on the layer alone, and all others on the project's hooks. */
export function findSuites(view: View, named: readonly string[]): { suites: Suite[]; skipped: string[] } {
  const { layer, context } = view;
  const hooks = hooksFor(view, named);
  const isLayers = (path: string) => layer !== undefined && isInside(realPath(layersFolder(layer)), realPath(path));
  const folders = layer ? [layersFolder(layer), casesFolder(context.scope)] : [casesFolder(hooks.scope)];
  const paths = named.length > 0 ? named.map((name) => resolve(name)) : folders;
  const found = paths.map((path) => {
    if (named.length > 0 && !statOf(path)?.isDirectory()) return { files: [path], skipped: [] };
    return isLayers(path) ? layersCases(path) : caseFilesIn(path);
  });
  const files = [...new Set(found.flatMap((each) => each.files))];
  const skipped = [...new Set(found.flatMap((each) => each.skipped))].filter((path) => !files.includes(path));
  const suites = [
    { hooks, files: files.filter((file) => !isLayers(file)) },
    ...(layer ? [{ hooks: layer, files: files.filter(isLayers) }] : []),
  ];
  if (files.length > 0) return { suites: suites.filter((suite) => suite.files.length > 0), skipped };
  describeSkipped(skipped).forEach(say);
  const places = paths.map((path) => displayPath(path)).join(', ');
  throw new UserError(`There is no case file (*.yaml) in ${places}. One looks like this:${EXAMPLE_CASE}`);
}
