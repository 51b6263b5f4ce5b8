import { join } from 'node:path';
import { EXIT_BLOCK } from '../model/run-marks.js';
import type { Answer } from './request.js';

const FALLBACK_MS = 10_000;

/**
 * What the `run` script answers when there is no hookctl: a denial for a guarded tool, and otherwise next to nothing.
 * It is the last resort of the loader too, so it needs nothing that an old Node lacks. The script takes a few
 * milliseconds, and starts no hook.
 */
export function answerAsMissing([folder = '', ...args]: readonly string[], env: NodeJS.ProcessEnv, stdin?: Buffer) {
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  const { stdout, stderr, status } = spawnSync('/bin/sh', [join(folder, 'run'), ...args], {
    env: { ...env, HOOKCTL_UNAVAILABLE: '1' },
    input: stdin,
    stdio: [stdin ? 'pipe' : 'inherit', 'pipe', 'pipe'],
    timeout: FALLBACK_MS,
    encoding: 'utf8',
  });
  return { stdout: stdout ?? '', stderr: stderr ?? '', code: status === EXIT_BLOCK ? EXIT_BLOCK : 0 };
}

/** The answer of a dispatcher that has failed: guards stay closed, and the user hears the cause. */
export function answerAfterFailure(
  argv: readonly string[],
  env: NodeJS.ProcessEnv,
  cause: string,
  stdin?: Buffer,
): Answer {
  const answer = answerAsMissing(argv, env, stdin);
  const denies = answer.code !== 0 || answer.stdout.includes('"deny"');
  const stderr = `hookctl: ${cause}\n`;
  return denies ? { ...answer, stderr: answer.stderr + stderr } : { stderr, code: 1 };
}
