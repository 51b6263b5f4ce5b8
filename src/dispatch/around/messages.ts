// Adds what has been waiting for a reply to carry it: notices, the output of background hooks, and a handoff.

import { mergeVerdicts } from '../../model/verdict.js';
import { takeHandoff } from '../../store/handoffs.js';
import { takeNotices } from '../../store/sessions.js';
import { toList } from '../../support/json.js';
import { type HookCall, isSessionStart, showsMessages } from '../hook-call.js';
import { takeLateReplies } from '../late-replies.js';
import type { ChainWrapper } from '../work.js';

/** A client that does not name its process to hooks may be running them in a daemon, with another session's variables. */
function handoffFor({ scope, sessionDir, client, guest, runtime }: HookCall): string | undefined {
  return takeHandoff(scope, sessionDir, runtime.pidVariable ? undefined : (guest ?? client));
}

export const addWaitingMessages: ChainWrapper = async (work, next) => {
  const { call, recorder } = work;
  const verdict = await next(work);
  const notices = (showsMessages(call) && recorder.attempt(() => takeNotices(call.sessionDir))) || [];
  if (call.sender === 'unreadable') notices.push(`hookctl: the ${call.entryEvent} payload is not a JSON object.`);
  return mergeVerdicts([
    { messages: notices },
    ...(recorder.attempt(() => takeLateReplies(call)) ?? []),
    verdict,
    { contexts: isSessionStart(call) ? toList(recorder.attempt(() => handoffFor(call))) : [] },
  ]);
};
