import { existsSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { readText } from '../formats/read.js';
import { isFile, listFolder } from '../support/files.js';
import { isObject, tryParseJson } from '../support/json.js';
import { packageRoot } from '../support/package.js';
import { ancestors, expandPath } from '../support/paths.js';
import { suggestion } from '../support/suggest.js';
import { shellQuote } from '../support/text.js';
import { BASELINE_NAMES } from './find.js';

const PRESETS = join(packageRoot, 'baseline');
const DATA_FILE = /\.(ya?ml|json)$/;

function presetNames(): string[] {
  return listFolder(PRESETS).flatMap((name) =>
    extname(name) === '.yaml' ? `hookctl:${name.slice(0, -'.yaml'.length)}` : [],
  );
}

const baselinesAt = (path: string) => (DATA_FILE.test(path) ? [path] : BASELINE_NAMES.map((name) => join(path, name)));

/** The files that can be the layer of the package in a folder. The first that exists is. */
export function layerFilesIn(root: string): string[] {
  const manifestFile = join(root, 'package.json');
  const manifest = isFile(manifestFile) ? tryParseJson(readText(manifestFile) ?? '') : undefined;
  const declared = isObject(manifest) ? [manifest.hookctl, manifest.main, manifest.exports] : [];
  const entries = declared.flatMap((entry) =>
    typeof entry === 'string' && DATA_FILE.test(entry) ? join(root, entry) : [],
  );
  return [...entries, ...baselinesAt(root), ...baselinesAt(join(root, '.hookctl'))];
}

/** Looks through node_modules by hand: a package is data here, and none of its code may run. */
const inPackage = (name: string, from: string) =>
  ancestors(from).flatMap((folder) => layerFilesIn(join(folder, 'node_modules', name)));

const INSTALLERS = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };

/** The package manager that a folder's project uses. */
export function installerAt(from: string): string {
  const has = (file: string) => ancestors(from).some((folder) => isFile(join(folder, file)));
  return Object.entries(INSTALLERS).find(([lockFile]) => has(lockFile))?.[1] ?? 'npm';
}

export const packageOf = (name: string) => /^(@[^/]+\/)?[^/]+/.exec(name)?.[0] ?? name;

export const isPreset = (name: string) => name.startsWith('hookctl:');

function missingPackage(name: string, from: string): string {
  const packageName = packageOf(name);
  const unversioned = packageName.replace(/(?<=.)@.*/, '');
  if (unversioned !== packageName)
    return `a layer is named without its version, which package.json chooses. Write "${name.replace(packageName, unversioned)}".`;
  const folders = ancestors(from);
  if (folders.some((folder) => existsSync(join(folder, 'node_modules', packageName))))
    return `cannot find a baseline in the npm package "${name}". Check that it has a baseline.yaml.`;
  const installer = installerAt(from);
  const isListed = folders.some((folder) => readText(join(folder, 'package.json'))?.includes(`"${packageName}"`));
  const add = installer === 'npm' ? 'install --save-dev' : 'add -D';
  const command = isListed ? `${installer} install` : `${installer} ${add} ${shellQuote(packageName)}`;
  return `the npm package "${packageName}" is not installed, so this layer is missing. Run \`${command}\`.`;
}

/** The file that an `extends` entry means, or what to tell the user. */
export function resolveLayer(
  name: string,
  from: { file: string; base: string },
  project: string,
): { file: string } | { problem: string } {
  if (isPreset(name)) {
    if (presetNames().includes(name)) return { file: join(PRESETS, `${name.slice('hookctl:'.length)}.yaml`) };
    return { problem: `there is no preset "${name}". ${suggestion(name, presetNames())}` };
  }
  const isPath = /^(\.|\/|~|\{project\})/.test(name);
  const nearby = [from.base, dirname(from.file)].flatMap((base) =>
    baselinesAt(expandPath(name, { base, project, session: '' })),
  );
  const file = [
    ...(isPath || DATA_FILE.test(name) ? nearby : []),
    ...(isPath ? [] : inPackage(name, dirname(from.file))),
  ].find(isFile);
  if (file) return { file };
  if (/\.[cm]?[jt]s$/.test(name)) return { problem: `"${name}" is code. A baseline extends only YAML and JSON files.` };
  if (isPath || (DATA_FILE.test(name) && !name.startsWith('@')))
    return { problem: `cannot find "${name}". The file would be ${nearby[0]}.` };
  return { problem: missingPackage(name, dirname(from.file)) };
}
