// The earlier releases of hookctl, built from this repository's history.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY } from './sandbox.js';

export const RELEASES = { first: '10cc26d', last: '2bd4bde' };

/** False in a shallow clone. */
export const hasHistory = spawnSync('git', ['cat-file', '-e', RELEASES.first], { cwd: REPOSITORY }).status === 0;

/** The folder of a built release. It is built once, with today's tools. */
export function release(name) {
  const cache = join(REPOSITORY, 'node_modules', '.cache', 'releases');
  const folder = join(cache, RELEASES[name]);
  if (existsSync(folder)) return folder;
  mkdirSync(cache, { recursive: true });
  const work = mkdtempSync(`${folder}-`);
  const input = execFileSync('git', ['archive', RELEASES[name]], { cwd: REPOSITORY, maxBuffer: 2 ** 28 });
  execFileSync('tar', ['-x'], { cwd: work, input });
  symlinkSync(join(REPOSITORY, 'node_modules'), join(work, 'node_modules'));
  execFileSync(process.execPath, ['scripts/build.js'], { cwd: work });
  rmSync(join(work, 'node_modules'));
  // Another test may have built it meanwhile.
  if (existsSync(folder)) rmSync(work, { recursive: true });
  else renameSync(work, folder);
  return folder;
}
