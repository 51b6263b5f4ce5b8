// A client keeps the agent from editing its settings. These rules also protect the files that hookctl generates them
// from.

import { baselineCandidates } from '../baseline/find.js';
import type { Baseline } from '../baseline/load.js';
import type { InjectRules } from '../builtins/inject/run.js';
import { CLIENTS } from '../clients/index.js';
import type { ClientConfig, ProtectedPaths } from '../clients/types/config.js';
import type { DesiredData, DesiredFile } from '../model/desired.js';
import type { Scope } from '../model/plan.js';
import { vendorFolder } from '../store/scope.js';
import { type Json, type JsonObject, leaves, startsWithPath, toList, valueAt, withValue } from '../support/json.js';
import { packageRoot } from '../support/package.js';
import { join, relative } from '../support/path.js';
import { expandPath, isInside } from '../support/paths.js';
import type { Hook } from './hooks.js';
import { governedPaths } from './watched-paths.js';

interface Sources {
  scope: Scope;
  baseline: Baseline;
  hooks: readonly Hook[];
  files: readonly DesiredFile[];
}

const PACKAGE = /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)\//;

/** The scripts in the scope's folder. A subfolder is protected whole, since a script may load its neighbours. */
function ownScripts({ scope: { root, folder }, hooks }: Sources): string[] {
  return hooks
    .flatMap(({ action }) =>
      'scripts' in action
        ? action.scripts.map(({ path }) => expandPath(path, { base: action.base, project: root, session: '' }))
        : [],
    )
    .filter((path) => isInside(folder, path) && path !== folder)
    .map((path) => join(folder, relative(folder, path).split('/')[0] ?? ''));
}

/** The files are named one by one, because the agent writes others beside them, such as its traces and notes. */
function protectedPaths(scope: Scope, sources: readonly string[]): ProtectedPaths {
  const isProject = scope.kind === 'project';
  const own = ['run', 'run.cjs', 'run.conf', ...(isProject ? ['lock.json'] : [])].map((name) =>
    join(scope.folder, name),
  );
  // The path of a preset, a package or a file outside the project differs between machines.
  const vendor = vendorFolder(scope);
  const read = sources
    .map((path) => (isInside(vendor, path) ? vendor : path))
    .filter((path) => !isInside(join(packageRoot, 'baseline'), path));
  const packageOf = (path: string) => (isProject ? PACKAGE.exec(`/${relative(scope.root, path)}`)?.[1] : undefined);
  const files = read.filter((path) => !packageOf(path) && (!isProject || isInside(scope.root, path)));
  return {
    files: [...new Set([...own, ...files])].sort(),
    // The `run` script would start a copy of hookctl that appeared in the vendor folder.
    absent: [...baselineCandidates(scope), vendor].filter((path) => !files.includes(path)),
    packages: [
      ...new Set([...(isProject ? ['hookctl'] : []), ...read.flatMap((path) => packageOf(path) ?? [])]),
    ].sort(),
  };
}

/** The rules that hookctl would generate for a client from these files alone. */
export const protectionFor = (client: ClientConfig, scope: Scope, sources: readonly string[]): JsonObject =>
  client.protection?.(scope, protectedPaths(scope, sources)) ?? {};

/** Adds the members of a set that a file lacks to its settings, or to the pin that would replace those. */
function withRules(desired: DesiredData, [path, rules]: [string[], Json]): DesiredData {
  const pin = desired.pins.find((each) => startsWithPath(path, each.path));
  const values = pin ? withValue({}, pin.path, pin.value ?? undefined) : desired.settings;
  const named = toList(valueAt(values, path) ?? undefined);
  const added = toList(rules).filter((rule) => !named.includes(rule));
  if (added.length === 0) return desired;
  const united = withValue(values, path, [...named, ...added]);
  return {
    ...desired,
    settings: pin ? desired.settings : united,
    pins: desired.pins.map((each) => (each === pin ? { ...pin, value: valueAt(united, pin.path) ?? null } : each)),
    protection: withValue(desired.protection ?? {}, path, added),
  };
}

/** Injected text grants no permission, and outside hookctl's folder the agent may be meant to maintain it. */
function injectedFiles({ scope: { root, folder }, hooks }: Sources): string[] {
  return hooks
    .flatMap(({ action }) =>
      action.kind === 'builtin' && action.name === 'inject' ? (action.options as InjectRules) : [],
    )
    .flatMap(({ file, base }) => (file === undefined ? [] : expandPath(file, { base, project: root, session: '' })))
    .filter((path) => !isInside(folder, path));
}

/** Call this last, when the baseline has read all its files. */
export function protectFiles(plan: Sources): DesiredFile[] {
  const { scope, baseline, files } = plan;
  const unused = [...baselineCandidates(scope), ...injectedFiles(plan)];
  const read = Object.keys(baseline.stamps).filter((path) => !unused.includes(path));
  const sources = [baseline.file, ...read, ...ownScripts(plan)];
  const paths = protectedPaths(scope, sources);
  const layers = paths.files.filter(
    (path) => path === baseline.file || baseline.layers.some(({ file }) => file === path),
  );
  const guarded = baseline.value.protect === false ? undefined : paths;
  return files.map((file) => {
    const client = file.client && CLIENTS[file.client];
    if (file.kind === 'own' && client?.watchInCompanion) {
      const watched = { layers, governed: governedPaths(scope, files, file), protectedPaths: guarded };
      return { ...file, text: client.watchInCompanion(scope, file, watched) };
    }
    const rules = guarded && file.kind === 'data' && file.section && client?.protection?.(scope, guarded);
    return rules ? leaves(rules).reduce(withRules, file) : file;
  });
}
