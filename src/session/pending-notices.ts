import type { Scope } from '../model/plan.js';
import { readSyncMark, updateApplied } from '../store/applied.js';
import { withScopeLock } from '../store/lock.js';
import { isLive, listSessions, queueNotice, sessionDirOf, takeNotices } from '../store/sessions.js';
import { isExpected } from '../support/errors.js';
import { join } from '../support/path.js';

// A client shows no message from the events on which pins are enforced. So the message waits for the session's next
// hook, and if none comes, for the next start.

const NOTICES_SHOWN = 3;
const SESSIONS_SEARCHED = 10;

/** Where messages wait while no session is running. */
const between = (scope: Scope) => join(scope.state, 'between');

function markPending(scope: Scope, hasPendingNotices: boolean): void {
  const mark = readSyncMark(scope);
  if (mark)
    updateApplied(scope, { mark: { ...mark, hasPendingNotices, isComplete: mark.isComplete && !hasPendingNotices } });
}

export async function deferNotices(scope: Scope, messages: readonly string[]): Promise<void> {
  if (messages.length === 0) return;
  try {
    const live = listSessions(scope)
      .filter(isLive)
      .map(({ id }) => sessionDirOf(scope, id));
    for (const sessionDir of live.length > 0 ? live : [between(scope)]) queueNotice(sessionDir, messages.join('\n'));
    await withScopeLock(scope, () => markPending(scope, true));
  } catch (error) {
    // The state folder cannot be written, which the dispatcher reports by itself.
    if (!isExpected(error)) throw error;
  }
}

/** The messages that ended sessions never got to show. */
export async function takePendingNotices(scope: Scope): Promise<string[]> {
  if (!readSyncMark(scope)?.hasPendingNotices) return [];
  return withScopeLock(scope, () => {
    const sessions = listSessions(scope).slice(0, SESSIONS_SEARCHED);
    const ended = sessions.filter((session) => !isLive(session)).map(({ id }) => sessionDirOf(scope, id));
    const texts = new Set([...ended.reverse(), between(scope)].flatMap(takeNotices));
    markPending(scope, false);
    return [...texts].slice(-NOTICES_SHOWN).map((text) => `In an earlier session: ${text}`);
  });
}
