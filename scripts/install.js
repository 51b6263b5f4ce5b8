// Installs the packages of each folder named (default: the root), unless they already match its lock file.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const read = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {});

function isInstalled(folder) {
  const { packages } = read(join(folder, 'package-lock.json'));
  return Object.entries(packages).every(
    ([path, { version, optional }]) =>
      !path || optional || read(join(folder, path, 'package.json')).version === version,
  );
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : ['.']) {
  const folder = join(import.meta.dirname, '..', name);
  if (isInstalled(folder)) continue;
  const flags = ['--dry-run=false', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  // The first four undo what a surrounding `npm install --global` or `npm publish --dry-run` leaves in the environment.
  execFileSync('npm', ['ci', '--global=false', '--location=project', `--prefix=${folder}`, ...flags], {
    cwd: folder,
    stdio: ['ignore', 2, 2],
  });
}
