import type { Verdict } from '../model/verdict.js';
import { withSessionLock } from '../store/lock.js';
import { describeError } from '../support/errors.js';
import { isObject } from '../support/json.js';
import { maskText } from '../support/secrets.js';
import { describeCall } from './calls/describe.js';
import type { ToolCall } from './calls/match.js';
import { StateFile } from './state.js';

export interface Refusal {
  time: string;
  hook: string;
  call: string;
  reason: string;
}

const KEPT = 20;

export const refusalsFile = (sessionDir: string) =>
  new StateFile<{ refusals: Refusal[] }>(
    sessionDir,
    'refusals',
    ({ refusals }) => Array.isArray(refusals) && refusals.every(isObject),
  );

/** Denies a call, and remembers that for the handoff. */
export async function refuse(seen: ToolCall, sentences: readonly (string | undefined | false)[]): Promise<Verdict> {
  const { id: hook, sessionDir } = seen.call;
  const reason = sentences.filter(Boolean).join(' ');
  const verdict: Verdict = { decision: 'deny', reasons: [reason] };
  const refusal = { time: new Date().toISOString(), hook, call: describeCall(seen), reason: maskText(reason) };
  try {
    await withSessionLock(sessionDir, () => {
      const file = refusalsFile(sessionDir);
      const others = file
        .readOr({ refusals: [] })
        .refusals.filter((old) => old.hook !== hook || old.call !== refusal.call);
      file.write({ refusals: [...others, refusal].slice(-KEPT) });
    });
    return verdict;
  } catch (error) {
    return {
      ...verdict,
      messages: [`hookctl: "${hook}" blocked a call, but could not record it: ${describeError(error)}`],
    };
  }
}
