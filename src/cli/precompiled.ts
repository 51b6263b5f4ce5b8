import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { UserError } from '../support/errors.js';
import { isFile } from '../support/files.js';
import { packageRoot } from '../support/package.js';

/**
 * Loads a command that the build has bundled into one file and compiled ahead. Parsing its libraries
 * would take longer than its work. Another version of Node refuses the compiled form, and parses the source.
 */
export function precompiled<Args extends unknown[]>(name: string): (...args: Args) => Promise<number> {
  const filename = join(packageRoot, 'dist', `${name}.cjs`);
  const cachedData = isFile(`${filename}.cache`) ? readFileSync(`${filename}.cache`) : undefined;
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  const bundle = { exports: {} as Record<string, (...args: Args) => Promise<number>> };
  script.runInThisContext()(bundle, createRequire(filename), dirname(filename));
  return async (...args) => {
    try {
      return await (bundle.exports[name] as (...args: Args) => Promise<number>)(...args);
    } catch (error) {
      // The bundle has a UserError class of its own.
      throw (error as Error).name === 'UserError' ? new UserError((error as Error).message) : error;
    }
  };
}
