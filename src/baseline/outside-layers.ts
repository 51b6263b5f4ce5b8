// The layers that git does not bring with a project, so that two clones of one commit can have different ones.

import { readText } from '../formats/read.js';
import type { Scope } from '../model/plan.js';
import { vendorFolder } from '../store/scope.js';
import { isFile, realPath } from '../support/files.js';
import { isObject, type Json, toList, valueAt } from '../support/json.js';
import { dirname, isAbsolute, join, relative, resolve } from '../support/path.js';
import { ancestors, isInside } from '../support/paths.js';
import { repositoryOf } from '../support/repository.js';
import { isPreset } from './extends.js';
import type { Baseline, Layer } from './load.js';
import { packageAt, packageOf } from './packages.js';
import { LAYERS } from './vendored.js';

export interface OutsideLayer {
  /** The name under `extends`. */
  name: string;
  /** The version of the layer's package. A preset has hookctl's. */
  version?: string;
  /** The layer's content, without line ends, comments and this machine's paths. */
  content: Json;
}

/**
 * A link to a workspace leads back into the repository. A submodule is a repository of its own. A vendored layer is locked
 * as its source would be.
 */
export function isOutside({ file }: Layer, scope: Scope): boolean {
  const { root } = scope;
  const [real, repository] = [realPath(file), repositoryOf(realPath(root))];
  const top = repository ?? realPath(root);
  return (
    isInside(join(vendorFolder(scope), LAYERS), file) ||
    !isInside(top, real) ||
    relative(top, real).split('/').includes('node_modules') ||
    repositoryOf(dirname(real)) !== repository
  );
}

export function versionOf(name: string, { file, version: known }: Pick<Layer, 'file' | 'version'>): string | undefined {
  if (known) return known;
  const folder = ancestors(file).find((each) => each.endsWith(`/node_modules/${packageOf(name)}`));
  const version = folder ? packageAt(folder).version : undefined;
  return typeof version === 'string' ? version : undefined;
}

const valuesOf = (map: Json | undefined) => Object.values(isObject(map) ? map : {});

/** A layer's templates, and the files that its built-ins read. A path from `~` or `{project}` is left out. */
export function filesReadBy({ value, base }: Layer): string[] {
  const names = [
    ...valuesOf(value.files).map((spec) => valueAt(spec, ['template'])),
    ...valuesOf(value.hooks).flatMap((spec) => ['file', 'rules'].map((key) => valueAt(spec, ['with', key]))),
  ];
  return names.flatMap((name) => (typeof name === 'string' && !isAbsolute(name) ? resolve(base, name) : []));
}

const textsOf = (layer: Layer) =>
  filesReadBy(layer)
    .filter(isFile)
    .map((file) => (readText(file) ?? '').replaceAll('\r\n', '\n'));

export const namedBy = ({ value, extended }: Layer) =>
  extended.map((layer, index) => ({ name: String(toList(value.extends)[index]), layer }));

/** A package or a preset is listed by itself. A file that an outside layer extends by its path is part of that layer. */
export function outsideLayers({ layers, scope }: Baseline): OutsideLayer[] {
  const partsOf = (upper: Layer) =>
    namedBy(upper).filter(({ name, layer }) => isOutside(layer, scope) && !versionOf(name, layer));
  const contentOf = (layer: Layer): Json => [
    layer.value,
    textsOf(layer),
    partsOf(layer).map((part) => contentOf(part.layer)),
  ];
  return layers.flatMap((upper) =>
    namedBy(upper).flatMap(({ name, layer }) => {
      if (!isPreset(name) && !isOutside(layer, scope)) return [];
      const version = versionOf(name, layer);
      const isPart = !version && upper !== layers.at(-1) && isOutside(upper, scope);
      return isPart ? [] : { name, version, content: contentOf(layer) };
    }),
  );
}
