// The layers that git does not bring with a project, so that two clones of one commit can have different ones.

import { dirname, join, relative, resolve, sep } from 'node:path';
import { readText } from '../formats/read.js';
import type { Scope } from '../model/plan.js';
import { isFile, realPath } from '../support/files.js';
import { isObject, type Json, toList, tryParseJson, valueAt } from '../support/json.js';
import { version as ownVersion } from '../support/package.js';
import { ancestors, isInside } from '../support/paths.js';
import { repositoryOf } from '../support/repository.js';
import { isPreset, packageOf } from './extends.js';
import type { Baseline, Layer } from './load.js';

export interface OutsideLayer {
  /** The name under `extends`. */
  name: string;
  /** The version of the layer's package. A preset has hookctl's. */
  version?: string;
  /** The layer's content, without line ends, comments and this machine's paths. */
  content: Json;
}

/** A link to a workspace leads back into the repository. A submodule is a repository of its own. */
function isOutside({ file }: Layer, { root }: Scope): boolean {
  const [real, repository] = [realPath(file), repositoryOf(realPath(root))];
  const top = repository ?? realPath(root);
  return (
    !isInside(top, real) ||
    relative(top, real).split(sep).includes('node_modules') ||
    repositoryOf(dirname(real)) !== repository
  );
}

function versionOf(name: string, { file }: Layer): string | undefined {
  if (isPreset(name)) return ownVersion;
  const folder = ancestors(file).find((each) => each.replaceAll(sep, '/').endsWith(`/node_modules/${packageOf(name)}`));
  const manifest = folder && tryParseJson(readText(join(folder, 'package.json')) ?? '');
  const version = valueAt(manifest, ['version']);
  return typeof version === 'string' ? version : undefined;
}

const valuesOf = (map: Json | undefined) => Object.values(isObject(map) ? map : {});

/** A layer's templates, and the files that its built-ins read. A path from `~` or `{project}` is left out. */
function textsOf({ value, base }: Layer): string[] {
  const names = [
    ...valuesOf(value.files).map((spec) => valueAt(spec, ['template'])),
    ...valuesOf(value.hooks).flatMap((spec) => ['file', 'rules'].map((key) => valueAt(spec, ['with', key]))),
  ];
  return names
    .flatMap((name) => (typeof name === 'string' && !name.startsWith('/') ? resolve(base, name) : []))
    .filter(isFile)
    .map((file) => (readText(file) ?? '').replaceAll('\r\n', '\n'));
}

const namedBy = ({ value, extended }: Layer) =>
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
