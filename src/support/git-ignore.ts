// Git's rules for ignoring files, read without git.

import { readFileSync } from 'node:fs';
import ignore from 'ignore';
import { variable } from './environment.js';
import { errorCode } from './errors.js';
import { isFile, traceLinks } from './files.js';
import { dirname, join, relative, resolve } from './path.js';
import { ancestors, homeFolder, isInside, xdgFolder } from './paths.js';
import { commonGitFolder, repositoryOf } from './repository.js';

function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '')) return '';
    throw error;
  }
}

/** The files that a key names, in whichever section. */
function pathsUnder(key: string, config: string, base: string): string[] {
  const lines = textOf(config).matchAll(new RegExp(`(?:^|\\])\\s*${key}\\s*=\\s*(?:"([^"]*)"|([^#;\\r\\n]*))`, 'gim'));
  return [...lines].map(([, quoted, bare = '']) =>
    resolve(base, (quoted ?? bare.trim()).replace(/^~(?=\/)/, homeFolder)),
  );
}

/** Every file that `core.excludesFile` may be, whatever the conditions of the includes. */
function excludesFiles(top: string): string[] {
  const folder = join(xdgFolder('XDG_CONFIG_HOME', '.config'), 'git');
  const named = ['GIT_CONFIG_GLOBAL', 'GIT_CONFIG_SYSTEM'].flatMap((name) => variable(name) || []);
  const system = join(variable('HOOKCTL_SYSTEM_ROOT') || '/', 'etc/gitconfig');
  const configs = new Set([
    ...named,
    system,
    join(homeFolder(), '.gitconfig'),
    join(folder, 'config'),
    join(commonGitFolder(top), 'config'),
  ]);
  for (const config of configs)
    for (const included of pathsUnder('path', config, dirname(config)).filter(isFile)) configs.add(included);
  return [join(folder, 'ignore'), ...[...configs].flatMap((config) => pathsUnder('excludesFile', config, top))];
}

function isExcluded(path: string, top: string, excludesFile?: string): boolean {
  const steps = ancestors(path).filter((each) => each !== top && isInside(top, each));
  const outer = [join(commonGitFolder(top), 'info/exclude'), ...(excludesFile ? [excludesFile] : [])];
  // Nothing in an ignored folder can be taken back, and for each step the nearest file with a matching rule decides.
  return steps.some((step) => {
    const folders = ancestors(dirname(step)).filter((folder) => isInside(top, folder));
    const sources = [
      ...folders.map((base) => ({ base, file: join(base, '.gitignore') })),
      ...outer.map((file) => ({ base: top, file })),
    ];
    const verdicts = sources.map(({ base, file }) =>
      ignore()
        .add(textOf(file))
        .test(relative(base, step) + (step === path ? '' : '/')),
    );
    return verdicts.find(({ ignored, unignored }) => ignored || unignored)?.ignored;
  });
}

/**
 * Whether the rules cover a file, although git may track it all the same. `might` also counts each set of rules that the
 * user's configuration names, and rules that cannot be read.
 */
export function rulesIgnore(file: string, certainty: 'might' | 'surely'): boolean {
  const { real, links } = traceLinks(file);
  return [...links, real].some((path) => {
    const top = repositoryOf(dirname(path));
    if (!top) return false;
    try {
      if (!isFile(join(commonGitFolder(top), 'HEAD'))) return certainty === 'might';
      return certainty === 'might'
        ? excludesFiles(top).some((each) => isExcluded(path, top, each))
        : isExcluded(path, top);
    } catch (error) {
      if (errorCode(error)) return certainty === 'might';
      throw error;
    }
  });
}
