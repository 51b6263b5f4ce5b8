// Events that reach hookctl twice.

import { readSession } from '../../store/sessions.js';
import { markStart } from '../../store/start-marks.js';
import { eventRendezvous, hasRepairPlugin, isSessionStart } from '../hook-call.js';
import { type ChainWrapper, callerOf } from '../work.js';

/** The settings' entry and the repair plugin both receive a session start. The first of them runs the chain. */
export const startOnce: ChainWrapper = async (work, next) => {
  const { call, recorder } = work;
  const caller = callerOf(work);
  if (!isSessionStart(call)) return call.event === 'SessionStart' && caller === 'plugin' ? {} : next(work);
  // The client says nothing when it skips the plugin, so doctor needs to know who received each launch.
  if (hasRepairPlugin(call) && call.common.source === 'startup')
    recorder.attempt(() => markStart(call.sessionDir, caller));
  return eventRendezvous(call, call.scope.folder).lead(caller) ? next(work) : {};
};

export const endOnce: ChainWrapper = async (work, next) => {
  const { event, scope, session } = work.call;
  return event === 'SessionEnd' && readSession(scope, session)?.endedAt ? {} : next(work);
};
