import { UserError } from '../../../support/errors.js';
import { runCases } from './cases.js';
import type { TestOptions } from './command.js';
import { runReplay } from './replay.js';
import { runSample } from './sample.js';

export function runTest(target: string | undefined, options: TestOptions): Promise<number> {
  // Commander gives `--cases` the files that follow it directly, and takes one elsewhere for the argument.
  if (options.cases) return runCases([target ?? [], options.cases === true ? [] : options.cases].flat(), options);
  if (options.replay) return runReplay(target, options);
  if (target === undefined) throw new UserError('Name a hook or an event to test, or give --cases or --replay.');
  return runSample(target, options);
}
