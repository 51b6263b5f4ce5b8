import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { REPOSITORY } from './sandbox.js';

/** The path of a program: that on the PATH, or else conda-forge's, which is installed once. */
export async function programFromConda(name, spec) {
  const { stdout: found } = await execa('sh', ['-c', `command -v ${name}`], { reject: false });
  if (found) return found;
  const prefix = join(REPOSITORY, 'node_modules/.cache', name);
  const program = join(prefix, 'bin', name);
  if (!existsSync(program)) await execa('micromamba', ['create', '-y', '-p', prefix, '-c', 'conda-forge', spec]);
  return program;
}
