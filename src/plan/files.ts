import type { Baseline } from '../baseline/load.js';
import type { ManagedSpec } from '../baseline/schema.js';
import { validate } from '../baseline/validate.js';
import { filePath } from '../builtins/option-types.js';
import { formatByName } from '../formats/format.js';
import { readText } from '../formats/read.js';
import { markerLine, plainText } from '../formats/text-block.js';
import type { DesiredFile, DesiredText } from '../model/desired.js';
import type { Fail } from '../support/errors.js';
import { realPath, stampOf } from '../support/files.js';
import { valueAt } from '../support/json.js';
import { dirname, extname } from '../support/path.js';
import { displayPath, expandPath } from '../support/paths.js';
import { SYSTEM } from '../support/system.js';
import { readManaged } from './client-files.js';
import { outsideFence } from './fence.js';

/** The texts of templates that are about to be written, by path. */
export type TemplateDrafts = ReadonlyMap<string, string>;

type FileSpec = ManagedSpec & { template?: string };

function resolvePath(name: string, base: string, { scope }: Baseline, fail: (message: string) => never): string {
  if (name.includes('{session}')) fail(`"${name}" holds {session}, but a generated file serves every session.`);
  if (scope.kind === 'user' && name.includes('{project}'))
    fail(`"${name}" holds {project}, but the user's files serve every project. Move it to the project's baseline.`);
  return expandPath(name, { base, project: scope.root, session: '' });
}

function readTemplate(section: string[], name: string, baseline: Baseline, drafts: TemplateDrafts) {
  const { scope, layers } = baseline;
  const at = [...section, 'template'];
  const fail = (message: string) => baseline.fail(at, message);
  const template = resolvePath(name, baseline.baseOf(at), baseline, fail);
  const layer = layers.findLast(({ value }) => valueAt(value, at) !== undefined);
  // A layer outside the project may read templates from its own folder.
  const isLayers = layer && layer.file !== baseline.file && !outsideFence(template, dirname(realPath(layer.file)));
  const problem = scope.kind === 'project' && !isLayers && outsideFence(template, scope.root);
  if (problem) fail(`the template "${name}" ${problem}. Copy it into the project.`);
  baseline.stamps[template] = stampOf(template);
  const text =
    drafts.get(template) ??
    readText(template) ??
    fail(`the template ${displayPath(template)} does not exist. Create it, or correct the path.`);
  const marker = markerLine(text);
  if (marker) fail(`line ${marker} of ${displayPath(template)} is a marker, which hookctl adds itself. Remove it.`);
  return { template, text: plainText(text) };
}

function compileFile(name: string, spec: FileSpec, baseline: Baseline, drafts: TemplateDrafts): DesiredFile {
  const { scope } = baseline;
  const section = ['files', name];
  const fail: Fail = (path, message) => baseline.fail([...section, ...path], message);
  const path = resolvePath(validate(filePath, name, fail, section), scope.root, baseline, (message) =>
    fail([], message),
  );
  if (SYSTEM.devices?.test(path)) fail([], `"${name}" is the name of a device on this system. Choose another.`);
  const problem = scope.kind === 'project' && outsideFence(path, scope.root);
  if (problem) fail([], `"${name}" ${problem}, where a project's baseline may not write.`);

  const format = formatByName(path);
  if (spec.template === undefined) {
    if (!format) return fail([], `"${name}" is not a JSON or TOML file, so it needs a "template".`);
    return { kind: 'data', path, format, ...readManaged(spec, section, format, baseline) };
  }
  if (spec.settings || spec.pins)
    fail(['template'], `"${name}" has "template" and "settings" or "pins". Keep one kind.`);
  const mode = spec.mode ?? 'merge';
  if (mode === 'merge' && extname(path) === '.json')
    fail(['template'], 'JSON has no comments to mark a block with. Use "settings", or add "mode: replace".');
  const source = readTemplate(section, spec.template, baseline, drafts);
  return { kind: 'text', path, section, mode, ...source } satisfies DesiredText;
}

/** The files under `files`. `others` are those that the baseline governs already. */
export function compileFiles(
  baseline: Baseline,
  others: readonly DesiredFile[],
  drafts: TemplateDrafts,
): DesiredFile[] {
  const specs = Object.entries(baseline.value.files ?? {}).flatMap(([name, spec]) => (spec ? [{ name, spec }] : []));
  const files = specs.map(({ name, spec }) => ({ name, file: compileFile(name, spec, baseline, drafts) }));
  if (files.length === 0) return [];

  const keyOf = (path: string) => (SYSTEM.ignoresCase ? realPath(path).toLowerCase() : realPath(path));
  const uses = new Map<string, string>([
    ...Object.keys(baseline.stamps).map((path) => [keyOf(path), 'part of the baseline'] as const),
    ...others.map(({ path }) => [keyOf(path), 'written by hookctl already, for "clients"'] as const),
  ]);
  for (const { name, file } of files) {
    const use = uses.get(keyOf(file.path));
    if (use) baseline.fail(['files', name], `"${name}" is ${use}. Remove it from "files".`);
    uses.set(keyOf(file.path), `the same file as "${name}"`);
  }
  return files.map(({ file }) => file);
}
