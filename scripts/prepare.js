// Builds when npm installs hookctl from git, or packs it.
//
// `npm install --global GIT_URL` needs two workarounds (npm 10.9 to 11.19). npm passes --global on to
// the install that should fetch the build tools, so they are missing here; and that same install
// links the global package to this temporary clone, which npm then deletes.
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const root = realpathSync(join(import.meta.dirname, '..'));

function unlinkTemporaryClone() {
  const { npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: isInnerInstall } = process.env;
  const isGitClone = basename(root).startsWith('git-clone') && basename(dirname(root)) === 'tmp';
  if (!prefix || isInnerInstall || !isGitClone) return;
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'hookctl');
  if (!lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink() || realpathSync(installed) !== root) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

await import('./install.js');
await import('./build.js');
unlinkTemporaryClone();
