import deepmerge from 'deepmerge';
import { CLIENTS } from '../clients/index.js';
import { readText } from '../formats/read.js';
import type { Scope } from '../model/plan.js';
import { LATEST_VERSION } from '../model/plan.js';
import type { Fail } from '../support/errors.js';
import { type Place, UserError } from '../support/errors.js';
import { realPath, type Stamps, stampOf, stampsOf } from '../support/files.js';
import { isObject, type JsonObject, type KeyPath, toList, uniqueValues, valueAt, withValue } from '../support/json.js';
import { dirname } from '../support/path.js';
import { displayPath } from '../support/paths.js';
import { createExplorer } from './explorer.js';
import { isFixedPath, type Resolver } from './extends.js';
import { baselineCandidates, requireBaseline } from './find.js';
import { checkRequired } from './required.js';
import { type BaselineValue, baselineSchema } from './schema.js';
import { type BaselineSource, parseSource } from './source.js';
import { validate } from './validate.js';
import { type Manifest, manifestPath, readManifest, vendoredResolver } from './vendored.js';

export interface Layer extends BaselineSource {
  /** What this layer's paths are relative to. */
  base: string;
  /** It is reached by a path from `/` or `~`, so its place does not depend on the project's. */
  isFixed?: boolean;
  /** The version of a preset, or of a vendored package. */
  version?: string;
  /** The layers that its `extends` names. */
  extended: Layer[];
}

/** A baseline with its layers merged and its keys validated. */
export interface Baseline {
  scope: Scope;
  /** The user's own file: the last layer. */
  file: string;
  /** The default of each hook's `record`. */
  record: boolean;
  layers: Layer[];
  /** What has been vendored, if the layers were read from there. */
  vendored?: Manifest;
  value: BaselineValue;
  /** In file order, inherited hooks first. */
  hookIds: string[];
  /** Every file that went into it, as it was before it was read. */
  stamps: Stamps;
  /** Where a path is written, in the last layer that has it. */
  locate(path: KeyPath): Place;
  /** The base of the last layer that has any of these paths. */
  baseOf(...paths: KeyPath[]): string;
  fail: Fail;
}

const EXTENDS_LIMIT = 16;

/**
 * cosmiconfig hands a loader the file as UTF-8, so this one decodes it by its byte order mark. Its result wraps the
 * file's keys, so `$import` is never followed: it is an unknown key like any other.
 */
function loadSource(file: string): BaselineSource {
  const loader = () => parseSource(readText(file) ?? '', file);
  return createExplorer({ loader }).load(file)?.config ?? parseSource('', file);
}

function failIn(source: BaselineSource): Fail {
  return (path, message) => {
    const { file, line } = source.locate(path);
    throw new UserError(message, { file, line });
  };
}

/** Adds a layer after all that it extends. A layer that is reached twice counts the first time. */
function collect(layer: Layer, trail: string[], resolve: Resolver, found: { layers: Layer[]; stamps: Stamps }): void {
  const fail = failIn(layer);
  const { version } = layer.value;
  if (typeof version === 'number' && version > LATEST_VERSION)
    fail(['version'], `this baseline is version ${version}. Upgrade hookctl.`);
  const names = toList(validate(baselineSchema, layer.value, fail).extends ?? undefined);
  for (const [index, name] of names.entries()) {
    const resolved = resolve(name, layer);
    if ('problem' in resolved) fail(['extends', index], resolved.problem);
    else {
      const real = realPath(resolved.file);
      const cycle = [...trail.slice(trail.indexOf(real)), real].map((path) => displayPath(path)).join(' → ');
      if (trail.includes(real))
        fail(['extends', index], `"extends" goes in a cycle: ${cycle}. Remove one of its steps.`);
      if (trail.length > EXTENDS_LIMIT)
        fail(['extends', index], `"extends" is over ${EXTENDS_LIMIT} levels deep, the limit.`);
      const known = found.layers.find(({ file }) => realPath(file) === real);
      if (!known) found.stamps[resolved.file] = stampOf(resolved.file);
      const { file, version, isFixed = layer.isFixed || isFixedPath(name) } = resolved;
      const lower = known ?? { ...loadSource(file), base: dirname(file), version, isFixed, extended: [] };
      layer.extended.push(lower);
      if (!known) collect(lower, [...trail, real], resolve, found);
    }
  }
  found.layers.push(layer);
}

/** The places in a layer that hold a client's `settings` and `pins`: the client's own, and each profile's. */
function managedSections(layer: JsonObject): string[][] {
  const keysAt = (path: string[]) => {
    const map = valueAt(layer, path);
    return Object.keys(isObject(map) ? map : {}).map((key) => [...path, key]);
  };
  return keysAt(['clients']).flatMap((client) => [client, ...keysAt([...client, 'profiles'])]);
}

/** A section with nothing under it reads as null, and must not wipe out the layers below. */
function withoutEmptySections(layer: JsonObject): JsonObject {
  const sections = [
    ...['hooks', 'files', 'plugins', 'doctor', 'clients'].map((key) => [key]),
    ...managedSections(layer).flatMap((path) => [
      path,
      ...['settings', 'pins', 'profiles'].map((key) => [...path, key]),
    ]),
  ];
  return sections.reduce((value, path) => (valueAt(value, path) === null ? withValue(value, path, {}) : value), layer);
}

/** Maps merge by key, the lists at `sets` are united, and any other value of `upper` wins. */
export function mergeValues(lower: JsonObject, upper: JsonObject, sets: readonly string[][]): JsonObject {
  const merged = deepmerge<JsonObject>(lower, upper, { arrayMerge: (_lower, list) => list });
  return sets.reduce((value, path) => {
    const [below, above] = [valueAt(lower, path), valueAt(upper, path)];
    return Array.isArray(below) && Array.isArray(above)
      ? withValue(value, path, uniqueValues([...below, ...above]))
      : value;
  }, merged);
}

function merge(lower: JsonObject, upper: JsonObject): JsonObject {
  const sets = managedSections(upper).flatMap((section) => {
    const client = Object.values(CLIENTS).find(({ id }) => id === section[1]);
    return (client?.sets ?? []).map((set) => [...section, 'settings', ...set.split('.')]);
  });
  return mergeValues(lower, upper, sets);
}

/** Loads a scope's baseline. With `draft`, as it would be if its own file held that text. */
export function loadBaseline(scope: Scope, draft?: { file: string; text: string }, resolve?: Resolver): Baseline {
  const found = { layers: [] as Layer[], stamps: stampsOf(baselineCandidates(scope)) };
  const own = draft ? parseSource(draft.text, draft.file) : loadSource(requireBaseline(scope));
  // An editor that is saving has an empty file for a moment. Applying that would unregister every hook.
  if (Object.keys(own.value).length === 0)
    throw new UserError('the baseline is empty. It needs at least "version: 3".', { file: own.file, line: 1 });
  const manifestStamp = stampsOf([manifestPath(scope)]);
  const vendored = resolve ? undefined : readManifest(scope);
  if (vendored) Object.assign(found.stamps, manifestStamp);
  const top = { ...own, base: scope.root, extended: [] };
  collect(top, [realPath(own.file)], resolve ?? vendoredResolver(scope, vendored), found);

  const { layers, stamps } = found;
  checkRequired(layers);
  const locate = (path: KeyPath): Place => {
    const { file, line } = layers
      .map((layer) => layer.locate(path))
      .reduce((best, next) => (next.depth >= best.depth ? next : best));
    return { file, line };
  };
  const fail: Fail = (path, message) => {
    throw new UserError(message, locate(path));
  };
  const value = validate(baselineSchema, layers.map((layer) => withoutEmptySections(layer.value)).reduce(merge), fail);
  const ids = [...layers.flatMap((layer) => layer.keysAt(['hooks'])), ...Object.keys(value.hooks ?? {})];
  return {
    scope,
    file: own.file,
    // Only the version of the user's own file counts, so that updating a layer does not change the default.
    record: own.value.version === LATEST_VERSION ? Boolean(value.record) : own.value.record !== false,
    layers,
    vendored,
    value,
    hookIds: [...new Set(ids)].filter((id) => id !== '<<'),
    stamps,
    locate,
    baseOf: (...paths) =>
      layers.findLast((layer) => paths.some((path) => valueAt(layer.value, path) !== undefined))?.base ?? scope.root,
    fail,
  };
}
