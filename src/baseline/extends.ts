import { existsSync } from 'node:fs';
import { isFile, listFolder } from '../support/files.js';
import { packageRoot, version } from '../support/package.js';
import { dirname, extname, isAbsolute, join } from '../support/path.js';
import { expandPath } from '../support/paths.js';
import { suggestion } from '../support/suggest.js';
import { BASELINE_NAMES } from './find.js';
import { GIT_FORM, isAddress } from './git-layer.js';
import { installCommand, packageAt, packageOf, placesOfPackage } from './packages.js';

export interface FoundLayer {
  file: string;
  /** The version of its package, where its place does not tell. */
  version?: string;
  isFixed?: boolean;
}

/** The file that an `extends` entry means, or what to tell the user. */
export type Resolver = (name: string, from: { file: string; base: string }) => FoundLayer | { problem: string };

const DATA_FILE = /\.(ya?ml|json)$/;

/** A path from the top or from the home folder, which does not depend on where the project is. */
export const isFixedPath = (name: string) => name.startsWith('~') || isAbsolute(name);

export const isPreset = (name: string) => name.startsWith('hookctl:');

/** Relative to hookctl's own folder. */
export const presetFile = (name: string) => join('baseline', `${name.slice('hookctl:'.length)}.yaml`);

export function presetNames(): string[] {
  return listFolder(join(packageRoot, 'baseline')).flatMap((name) =>
    extname(name) === '.yaml' ? `hookctl:${name.slice(0, -'.yaml'.length)}` : [],
  );
}

const baselinesAt = (path: string) => (DATA_FILE.test(path) ? [path] : BASELINE_NAMES.map((name) => join(path, name)));

/** The files that may be the layer of a package or a repository. The first that exists is. */
export function layerFilesIn(root: string): string[] {
  const { hookctl, main, exports } = packageAt(root);
  const entries = [hookctl, main, exports].flatMap((entry) =>
    typeof entry === 'string' && DATA_FILE.test(entry) ? join(root, entry) : [],
  );
  return [...entries, ...baselinesAt(root), ...baselinesAt(join(root, '.hookctl'))];
}

function missingPackage(name: string, from: string): string {
  const packageName = packageOf(name);
  const unversioned = packageName.replace(/(?<=.)@.*/, '');
  if (unversioned !== packageName)
    return `a layer is named without its version, which package.json chooses. Write "${name.replace(packageName, unversioned)}".`;
  if (placesOfPackage(packageName, from).some((folder) => existsSync(folder)))
    return `cannot find a baseline in the npm package "${name}". Check that it has a baseline.yaml.`;
  return `the npm package "${packageName}" is not installed, so this layer is missing. Run \`${installCommand(packageName, from)}\`.`;
}

/** Finds a layer where it is installed. */
export function resolveLayer(
  name: string,
  from: { file: string; base: string },
  project: string,
): ReturnType<Resolver> {
  if (isAddress(name)) return { problem: `a layer from git is written as ${GIT_FORM}.` };
  if (isPreset(name)) {
    if (presetNames().includes(name)) return { file: join(packageRoot, presetFile(name)), version };
    return { problem: `there is no preset "${name}". ${suggestion(name, presetNames())}` };
  }
  const isPath = isFixedPath(name) || /^(\.|\{project\})/.test(name);
  const nearby = [from.base, dirname(from.file)].flatMap((base) =>
    baselinesAt(expandPath(name.replaceAll('\\', '/'), { base, project, session: '' })),
  );
  const file = [
    ...(isPath || DATA_FILE.test(name) ? nearby : []),
    ...(isPath ? [] : placesOfPackage(name, dirname(from.file)).flatMap(layerFilesIn)),
  ].find(isFile);
  if (file) return { file };
  if (/\.[cm]?[jt]s$/.test(name)) return { problem: `"${name}" is code. A baseline extends only YAML and JSON files.` };
  if (isPath || (DATA_FILE.test(name) && !name.startsWith('@')))
    return { problem: `cannot find "${name}". The file would be ${nearby[0]}.` };
  return { problem: missingPackage(name, dirname(from.file)) };
}
