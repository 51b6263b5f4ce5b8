import { dirname, join, relative, sep } from 'node:path';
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
import { isInside } from '../../support/paths.js';
import { isBefore } from '../../support/versions.js';
import { digestAt } from '../../sync/vendor/folder.js';
import { runtimeCopy } from '../../sync/vendor/runtime.js';
import { hookctl } from '../commands.js';
import { defineRule, type RuleFinding } from '../rule.js';

function runtimeLag({ hookctl: vendored, files }: Manifest): string[] {
  if (isBefore(vendored, version)) return [`The vendored hookctl is ${vendored}, and this one is ${version}`];
  const isOtherBuild =
    vendored === version &&
    [...runtimeCopy()].some(([name, { bytes }]) => files[join(RUNTIME, name)] !== sha256(bytes));
  return isOtherBuild ? [`The vendored hookctl is another build of ${version} than this one`] : [];
}

/** Compares a copy with its source, where this machine has that. Only `vendor` looks at a git repository. */
function layerLag(entry: VendoredLayer, upper: Layer, { scope }: Baseline, { files }: Manifest): string[] {
  if (isGitLayer(entry.name) || !isInside(LAYERS, entry.file) || isInside(vendorFolder(scope), upper.file)) return [];
  const source = resolveLayer(entry.name, upper, scope.root);
  if ('problem' in source) return [];
  const installed = versionOf(entry.name, source);
  if (isBefore(installed, entry.version)) return [];
  if (installed !== entry.version)
    return [`The vendored layer "${entry.name}" is ${entry.version}, and ${installed} is installed`];
  const folder = entry.file.split(sep).slice(0, 2).join(sep);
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
    namedBy(upper).map((each) => ({ ...each, upper, entry: entryFor(scope, manifest, each.name, upper.file) })),
  );
  const lags = [
    ...runtimeLag(manifest),
    ...named.flatMap(({ name, layer, upper, entry }) => {
      if (entry) return layerLag(entry, upper, baseline, manifest);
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

export const vendorOutdated = defineRule({
  id: 'vendor-outdated',
  description: 'The vendored hookctl or a vendored layer is not the one that is installed',
  check: ({ plan }) => (plan ? outdatedCopies(plan) : []),
});
