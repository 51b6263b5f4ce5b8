// Several entries can hear of one event, with the same input from the same process. A claim says which does the work.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Scope } from '../model/plan.js';
import { createLink, linkAgeMs } from '../store/lock.js';
import { userScope } from '../store/scope.js';
import type { StartCaller } from '../store/start-marks.js';
import { variable } from '../support/environment.js';
import { linkTarget } from '../support/files.js';
import { shortHash } from '../support/paths.js';
import type { HookCall } from './hook-call.js';

/** The calls for one event come within milliseconds. This allows for a machine under load. */
export const PAIRED_WITHIN_MS = 30_000;

/** A path that is the same for every entry that hears of this event. The `run` script may have added a line end. */
export function claimPath(scope: Scope, { runtime, raw }: HookCall, what = ''): string {
  return join(scope.state, 'claims', shortHash(`${variable(runtime.pidVariable)} ${String(raw).trimEnd()}${what}`));
}

/** The first of two callers leaves a claim and does the work. The second clears the claim away. */
function claim(path: string, caller: string): boolean {
  try {
    if (createLink(path, caller)) return true;
    const isPaired = linkTarget(path) !== caller && linkAgeMs(path) < PAIRED_WITHIN_MS;
    rmSync(path, { force: true });
    return !isPaired && createLink(path, caller);
  } catch {
    // With no place for a claim, doing the work twice is better than not at all.
    return true;
  }
}

/** The settings entry and the repair plugin both hear of a session start. */
export const claimStart = (call: HookCall, caller: StartCaller) => claim(claimPath(call.scope, call), caller);

/** The user's baseline and the project's may both have a command. */
export const claimCommand = (call: HookCall, command: string) =>
  claim(claimPath(userScope(), call, command), call.scope.kind);
