// Reminds you of changes that you have not staged. Staging a file counts as having reviewed it.
import { spawnSync } from 'node:child_process';
import { project, tellUser } from './lib.mjs';

const args = ['-C', project, 'ls-files', '-z', '--modified', '--others', '--exclude-standard'];
// Without git, or outside a repository, there is no output.
const { stdout } = spawnSync('git', args, { encoding: 'utf8', maxBuffer: 2 ** 28, windowsHide: true });
const files = new Set(stdout?.split('\0').filter(Boolean));

if (files.size > 0) tellUser(`Changed files not yet reviewed: ${files.size}. See git status and git diff.`);
