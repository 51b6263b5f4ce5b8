// The calls that a gate guards, and that went through and may have taken effect. A handoff lists them.

import { withSessionLock } from '../store/lock.js';
import { isObject } from '../support/json.js';
import { describeCall } from './calls/describe.js';
import type { ToolCall } from './calls/match.js';
import { StateFile } from './state.js';

export interface DoneCall {
  time: string;
  /** In one masked line. */
  call: string;
  /** It failed or timed out, in a way that does not show whether it took effect. */
  isUncertain?: true;
}

const KEPT = 200;

export const doneCallsFile = (sessionDir: string) =>
  new StateFile<{ calls: (DoneCall & { dispatchId: string })[] }>(
    sessionDir,
    'done-calls',
    ({ calls }) => Array.isArray(calls) && calls.every(isObject),
  );

export function recordDone(seen: ToolCall, hasFailed: boolean): Promise<void> {
  const { sessionDir, dispatchId } = seen.call;
  const call = describeCall(seen);
  return withSessionLock(sessionDir, () => {
    const file = doneCallsFile(sessionDir);
    // Several gates may guard one call.
    const others = file
      .readOr({ calls: [] })
      .calls.filter((each) => each.dispatchId !== dispatchId || each.call !== call);
    const own = { time: new Date().toISOString(), call, dispatchId, isUncertain: hasFailed || undefined };
    file.write({ calls: [...others, own].slice(-KEPT) });
  });
}
