// Gates and workflows remember what a session has done. Where that does not carry over, the user is told. A single
// file that goes missing is noticed by builtins/state.ts.

import { currentChains } from '../../clients/profiles.js';
import { textField } from '../../model/verdict.js';
import type { AppliedPlan } from '../../store/plan.js';
import { isHeld, listSessions, sessionDirOf } from '../../store/sessions.js';
import { someOf } from '../../support/text.js';
import type { HookCall } from '../hook-call.js';

const FRESH_STARTS = ['clear', 'fork'];

/** The built-ins that learn from a call's result. */
function statefulIds({ client }: HookCall, { chains }: AppliedPlan): string[] {
  const steps = currentChains(chains, client).PostToolUse ?? [];
  return steps.filter(({ action, failClosed }) => action.kind === 'builtin' && failClosed).map(({ id }) => id);
}

const named = (ids: readonly string[]) =>
  someOf(
    ids.map((id) => `"${id}"`),
    5,
  );

/** `isUnknown` says that hookctl had no record at all of the baseline or of this session. */
export function lostStateNotices(call: HookCall, plan: AppliedPlan, isUnknown: boolean): string[] {
  const { scope, session, event, common, sender } = call;
  const source = event === 'SessionStart' ? textField(common, 'source') : undefined;
  const isFresh = FRESH_STARTS.includes(source ?? '');
  const ids = (isUnknown || isFresh) && source !== 'startup' && sender === 'client' ? statefulIds(call, plan) : [];
  if (ids.length === 0) return [];
  if (!isFresh)
    return [
      `hookctl has no record of this session, so its gates are closed again and its workflows are not running: ${named(ids)}.`,
    ];
  const earlier = listSessions(scope).find(({ id, client }) => id !== session && client === call.client);
  const lost = ids.filter(
    (id) =>
      earlier && ['gate', 'limit', 'workflow'].some((kind) => isHeld(sessionDirOf(scope, earlier.id), `${kind}-${id}`)),
  );
  return lost.length > 0
    ? [`hookctl: this is a new session, so these gates and workflows start afresh: ${named(lost)}.`]
    : [];
}
