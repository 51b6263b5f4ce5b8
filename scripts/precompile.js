// Saves V8's compiled form of dist/doctor.cjs, for src/cli/precompiled.ts. V8 compiles a function when it is
// first called, so doctor is run once beforehand, on a template in a throwaway home.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

const root = join(import.meta.dirname, '..');
const filename = join(root, 'dist', 'doctor.cjs');

if (process.argv[2] === '--inside') {
  const script = new Script(readFileSync(filename, 'utf8'), { filename });
  const bundle = { exports: {} };
  script.runInThisContext()(bundle, createRequire(filename), dirname(filename));
  await bundle.exports.doctor({});
  writeFileSync(`${filename}.cache`, script.createCachedData());
} else {
  const home = mkdtempSync(join(tmpdir(), 'hookctl-build-'));
  const options = { cwd: join(home, 'project'), env: { HOME: home }, stdio: 'pipe' };
  try {
    mkdirSync(options.cwd);
    execFileSync(process.execPath, [join(root, 'bin', 'hookctl.js'), 'init', '--template', 'lifecycle'], options);
    execFileSync(process.execPath, [import.meta.filename, '--inside'], options);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
