import { isPreset, resolveLayer } from '../../baseline/extends.js';
import { isGitLayer } from '../../baseline/git-layer.js';
import type { Baseline, Layer } from '../../baseline/load.js';
import { isOutside, namedBy, versionOf } from '../../baseline/outside-layers.js';
import {
  entryFor,
  LAYERS,
  type Manifest,
  manifestPath,
  RUNTIME,
  sha256,
  type VendoredLayer,
} from '../../baseline/vendored.js';
import type { Plan } from '../../plan/compile.js';
import { vendorFolder } from '../../store/scope.js';
import { version } from '../../support/package.js';
import { dirname, join, relative } from '../../support/path.js';
import { isInside } from '../../support/paths.js';
import { isBefore } from '../../support/versions.js';
import { copyHolding, digestAt } from '../../sync/vendor/folder.js';
import { runtimeCopy } from '../../sync/vendor/runtime.js';
import { hookctl } from '../commands.js';
import type { RuleFinding } from '../rule.js';

function runtimeLag({ hookctl: vendored, files }: Manifest): string[] {
  if (isBefore(vendored, version)) return [`The vendored hookctl is ${vendored}, and this one is ${version}`];
  const isOtherBuild =
    vendored === version &&
    [...runtimeCopy()].some(([name, { bytes }]) => files[join(RUNTIME, name)] !== sha256(bytes));
  return isOtherBuild ? [`The vendored hookctl is another build of ${version} than this one`] : [];
}

/** Where this machine has the source of each layer. Only `vendor` looks at a git repository. */
function sourcesOf({ scope, layers }: Baseline): Map<Layer, { file: string; base: string }> {
  const sources = new Map<Layer, { file: string; base: string }>(layers.slice(-1).map((own) => [own, own]));
  for (const upper of layers.toReversed()) {
    const from = sources.get(upper);
    for (const { name, layer } of namedBy(upper)) {
      const found = from && !isGitLayer(name) && resolveLayer(name, from, scope.root);
      if (found && 'file' in found) sources.set(layer, { file: found.file, base: dirname(found.file) });
    }
  }
  return sources;
}

function layerLag(entry: VendoredLayer, source: { file: string } | undefined, { files }: Manifest): string[] {
  if (!source || !isInside(LAYERS, entry.file)) return [];
  const installed = versionOf(entry.name, source);
  if (isBefore(installed, entry.version)) return [];
  if (installed !== entry.version)
    return [`The vendored layer "${entry.name}" is ${entry.version}, and ${installed} is installed`];
  const folder = copyHolding(entry.file);
  const differs = Object.entries(files).some(([name, digest]) => {
    if (!isInside(folder, name)) return false;
    return (digestAt(join(dirname(source.file), relative(dirname(entry.file), name))) ?? digest) !== digest;
  });
  return differs ? [`The layer "${entry.name}" has changed since it was vendored`] : [];
}

export function outdatedCopies({ scope, baseline }: Plan): RuleFinding[] {
  const manifest = baseline.vendored;
  if (!manifest) return [];
  const named = baseline.layers.flatMap((upper) =>
    namedBy(upper).map((each) => ({ ...each, entry: entryFor(scope, manifest, each.name, upper.file) })),
  );
  const sources = sourcesOf(baseline);
  const lags = [
    ...runtimeLag(manifest),
    ...named.flatMap(({ name, layer, entry }) => {
      if (entry) return layerLag(entry, sources.get(layer), manifest);
      const isLeftOut = !isPreset(name) && isOutside(layer, scope) && !isInside(vendorFolder(scope), layer.file);
      return manifest.hookctl && isLeftOut ? `The layer "${name}" is not vendored, so a fresh clone lacks it` : [];
    }),
    ...manifest.layers
      .filter((entry) => !named.some((each) => each.entry === entry))
      .map(({ name }) => `The layer "${name}" is still vendored, although nothing extends it`),
  ];
  const place = { severity: 'warning', file: manifestPath(scope) } as const;
  const fix = `Run ${hookctl(scope, manifest.hookctl ? 'vendor' : 'vendor --remove')}, and commit what changes.`;
  const ahead = `The vendored hookctl is ${manifest.hookctl}, and this one is only ${version}, so the two may generate different files.`;
  return [
    ...[...new Set(lags)].map((lag) => ({ ...place, message: `${lag}.`, fix })),
    ...(isBefore(version, manifest.hookctl) ? [{ ...place, message: ahead, fix: 'Upgrade hookctl.' }] : []),
  ];
}
