import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createLink, linkAgeMs } from '../store/lock.js';
import { variable } from '../support/environment.js';
import { linkTarget } from '../support/files.js';
import { shortHash } from '../support/paths.js';
import type { HookCall } from './hook-call.js';

export type StartCaller = 'entry' | 'plugin';

/** The two calls of one start come within milliseconds. This allows for a machine under load. */
const PAIRED_WITHIN_MS = 30_000;

/**
 * The settings entry and the repair plugin both hear of a session start, with the same input from the same
 * process. The first to arrive leaves a claim and does the work; the second clears the claim away.
 */
export function claimStart({ scope, runtime, raw }: HookCall, caller: StartCaller): boolean {
  const pid = variable(runtime.pidVariable);
  const path = join(scope.state, 'claims', shortHash(`${pid} ${raw}`));
  try {
    if (createLink(path, caller)) return true;
    const isPaired = linkTarget(path) !== caller && linkAgeMs(path) < PAIRED_WITHIN_MS;
    rmSync(path, { force: true });
    return !isPaired && createLink(path, caller);
  } catch {
    // With no place for a claim, running the chain twice is better than not repairing at all.
    return true;
  }
}
