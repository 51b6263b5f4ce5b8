// What the findings that come from past runs have in common.

import type { Scope } from '../../model/plan.js';
import { userScope } from '../../store/scope.js';
import { formatPlace } from '../../support/errors.js';
import { someOf } from '../../support/text.js';
import { localTime } from '../../support/time.js';
import { hookctl } from '../commands.js';
import type { DoctorContext } from '../context.js';
import { about, type FoundHook } from '../hooks.js';
import type { RuleFinding } from '../rule.js';
import { pastSessions, sessionsWith } from './past-sessions.js';
import { dueTimes, type TrackRecord, trackRecordOf } from './track-record.js';

export const dayOf = (time: number) => localTime(new Date(time).toISOString()).slice(0, 10);

/** The scope in which a command finds the hook and its runs. A user's hook may have no runs in this project. */
function scopeOf(hook: FoundHook, context: DoctorContext): Scope {
  if ('plan' in hook.origin) return hook.origin.plan.scope;
  const here = new Set(pastSessions(context).here);
  const { parts } = trackRecordOf(hook, context);
  const isElsewhere = parts.length > 0 && !parts.some(({ session }) => here.has(session));
  return isElsewhere ? userScope() : context.scope;
}

export const seeOutput = (hook: FoundHook, context: DoctorContext) =>
  hookctl(scopeOf(hook, context), 'log --output --hook', hook.id);

/** Advice on how to test the hook, with the latest real call if the records have one. */
export function tryAgain(hook: FoundHook, context: DoctorContext): string {
  const scope = scopeOf(hook, context);
  const sessions = sessionsWith(hook, context, { isHereOnly: scope.kind === 'project' });
  return hookctl(scope, 'test', hook.id, ...(dueTimes(hook, sessions).length > 0 ? ['--last'] : []));
}

/** The hooks' names, for the start of a sentence. */
export function whoOf([first, ...others]: TrackRecord['hooks']): string {
  if (others.length === 0) return first.name;
  const names = [first, ...others].map((hook) => `"${hook.id}" (${formatPlace(hook.place())})`);
  return `One of the hooks ${someOf(names, 6)}`;
}

/** Ties a finding to its hook, and to none where it may be any of several. */
export function blame([first, ...others]: TrackRecord['hooks']): Pick<RuleFinding, 'hook' | 'file' | 'line'> {
  return others.length === 0 ? about(first, 'command') : {};
}

export const UNTOLD = "The client's record does not say which.";
