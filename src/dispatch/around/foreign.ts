// Another program's payloads are not known well enough to imitate it, so under one the fallback entries run the scripts.

import { chained, type EventChains } from '../../model/plan.js';
import { isFirstTime } from '../../store/sessions.js';
import { someOf } from '../../support/text.js';
import { type HookCall, showsMessages } from '../hook-call.js';
import type { ChainWrapper } from '../work.js';

function foreignNotice(call: HookCall, chains: EventChains): string[] {
  const steps = chained(Object.values(chains).flat());
  if (steps.length === 0 || !showsMessages(call) || !isFirstTime(call.sessionDir, 'foreign')) return [];
  const gates = steps.flatMap(({ id, action, failClosed }) =>
    action.kind === 'builtin' && failClosed ? `"${id}"` : [],
  );
  const skipped = gates.length > 0 ? `, and gates and workflows are skipped: ${someOf([...new Set(gates)], 5)}` : '';
  return [`hookctl: this call does not look like Claude Code's, so the scripts run in no order${skipped}.`];
}

export const leaveToFallbacks: ChainWrapper = async (work, next) => {
  const { call, chains, recorder } = work;
  return call.sender === 'foreign' ? { messages: recorder.attempt(() => foreignNotice(call, chains)) } : next(work);
};
