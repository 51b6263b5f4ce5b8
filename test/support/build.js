// Tests drive dist/, so every run of vitest builds it first, and none can test a stale build.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

const build = () =>
  execFileSync(process.execPath, [join(import.meta.dirname, '../../scripts/build.js')], { stdio: 'inherit' });

export default function setup(project) {
  // Each project inherits this file, and one build serves them all.
  if (!project.isRootProject()) return;
  build();
  project.onTestsRerun(build);
}
