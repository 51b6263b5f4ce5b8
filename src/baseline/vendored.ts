// Reads what `hookctl vendor` has copied. sync/vendor/ writes it.

import { createHash } from 'node:crypto';
import * as z from 'zod';
import { readBytes, readText } from '../formats/read.js';
import type { Scope } from '../model/plan.js';
import { commandFor, vendorFolder } from '../store/scope.js';
import { UserError } from '../support/errors.js';
import { realPath } from '../support/files.js';
import { tryParseJson, valueAt } from '../support/json.js';
import { join, relative } from '../support/path.js';
import { isInside } from '../support/paths.js';
import { isPreset, presetFile, type Resolver, resolveLayer } from './extends.js';
import { baselineCandidates } from './find.js';
import { isGitLayer, parseGitLayer } from './git-layer.js';

export const MANIFEST_VERSION = 1;
export const RUNTIME = 'hookctl';
export const LAYERS = 'layers';

const entrySchema = z.object({
  /** As `extends` has it. */
  name: z.string(),
  /** The layer that extends it. There is none for the baseline's own file, nor for a name that means the same anywhere. */
  by: z.optional(z.string()),
  version: z.optional(z.string()),
  commit: z.optional(z.string()),
  file: z.string(),
});

/** Its paths are relative to the vendor folder. */
const manifestSchema = z.object({
  version: z.literal(MANIFEST_VERSION),
  /** The version of the runtime, if that is there. */
  hookctl: z.optional(z.string()),
  layers: z.array(entrySchema),
  /** The SHA-256 of each file. */
  files: z.record(z.string(), z.string()),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type VendoredLayer = z.infer<typeof entrySchema>;

export const manifestPath = (scope: Scope) => join(vendorFolder(scope), 'vendor.json');

export const sha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');

export const wayToRestore = (scope: Scope) => `Restore it with git, or run \`${commandFor(scope, 'vendor')}\`.`;

/** A file in the vendor folder that is not as `vendor` left it. */
export class EditedCopy extends UserError {
  constructor(
    readonly problem: string,
    file: string,
    scope: Scope,
  ) {
    super(`${problem}. ${wayToRestore(scope)}`, { file });
  }
}

export function readManifest(scope: Scope): Manifest | undefined {
  const file = manifestPath(scope);
  const text = readText(file);
  if (text === undefined) return undefined;
  const value = tryParseJson(text);
  if (Number(valueAt(value, ['version'])) > MANIFEST_VERSION)
    throw new UserError('a newer hookctl wrote this file. Upgrade hookctl.', { file });
  const { data } = manifestSchema.safeParse(value);
  if (!data) throw new EditedCopy('the list of the vendored files is damaged, or has a merge conflict', file, scope);
  return data;
}

/** No rule is ever taken from a vendored file that was edited. */
export function refuseEdited(file: string, scope: Scope, manifest: Manifest | undefined): void {
  if (!manifest || !isInside(vendorFolder(scope), file)) return;
  const [bytes, digest] = [readBytes(file), manifest.files[relative(vendorFolder(scope), file)]];
  const isOurs = [RUNTIME, LAYERS].some((name) => isInside(join(vendorFolder(scope), name), file));
  if (isOurs && (bytes && sha256(bytes)) !== digest)
    throw new EditedCopy(`this vendored file ${bytes ? 'does not match its digest' : 'is missing'}`, file, scope);
}

/** How the manifest names a file. */
export const fromVendorFolder = (scope: Scope, file: string) => relative(realPath(vendorFolder(scope)), realPath(file));

/** The `by` of an entry, for a layer's file. */
export const extenderOf = (scope: Scope, name: string, file: string) =>
  isGitLayer(name) || baselineCandidates(scope).includes(file) ? undefined : fromVendorFolder(scope, file);

export const entryFor = (scope: Scope, manifest: Manifest | undefined, name: string, from: string) =>
  manifest?.layers.find((entry) => entry.name === name && entry.by === extenderOf(scope, name, from));

/** Finds each layer in the vendor folder, or else where it is installed. Every machine then reads the same files. */
export function vendoredResolver(scope: Scope, manifest: Manifest | undefined): Resolver {
  const folder = vendorFolder(scope);
  const vendor = `\`${commandFor(scope, 'vendor')}\``;
  const find: Resolver = (name, from) => {
    const entry = entryFor(scope, manifest, name, from.file);
    if (entry) return { file: join(folder, entry.file), version: entry.version, isFixed: false };
    if (isGitLayer(name)) {
      const parsed = parseGitLayer(name);
      return 'problem' in parsed ? parsed : { problem: `"${name}" has not been fetched. Run ${vendor}.` };
    }
    const found = resolveLayer(name, from, scope.root);
    if (!manifest?.hookctl || !isPreset(name)) return found;
    const preset = join(RUNTIME, presetFile(name));
    if (manifest.files[preset]) return { file: join(folder, preset), version: manifest.hookctl };
    return 'problem' in found ? found : { problem: `the vendored hookctl has no "${name}". Run ${vendor}.` };
  };
  return (name, from) => {
    const found = find(name, from);
    if ('file' in found) refuseEdited(found.file, scope, manifest);
    return found;
  };
}
