import { join } from 'node:path';
import type { Scope } from '../model/plan.js';
import { readSyncMark, saveSyncMark } from '../store/applied.js';
import { isLive, leaveNotice, listSessions, sessionFolder, takeNotices } from '../store/sessions.js';
import { isExpected } from '../support/errors.js';
import { withScopeLock } from '../sync/write.js';

// A client shows no message from the events on which pins are held. So the message waits for the
// session's next hook, and if none comes, for the next start.

const UNTOLD_SHOWN = 3;
const SESSIONS_SEARCHED = 10;

/** Where messages wait while no session is running. */
const between = (scope: Scope) => join(scope.state, 'between');

function setUntold(scope: Scope, untold: boolean): void {
  const mark = readSyncMark(scope);
  if (mark) saveSyncMark(scope, { ...mark, untold, settled: mark.settled && !untold });
}

export function tellLater(scope: Scope, messages: readonly string[]): void {
  if (messages.length === 0) return;
  try {
    const live = listSessions(scope)
      .filter(isLive)
      .map(({ id }) => sessionFolder(scope, id));
    for (const folder of live.length > 0 ? live : [between(scope)]) leaveNotice(folder, messages.join('\n'));
    withScopeLock(scope, () => setUntold(scope, true));
  } catch (error) {
    // The state folder cannot be written, which the dispatcher reports by itself.
    if (!isExpected(error)) throw error;
  }
}

/** The messages that ended sessions never got to show. */
export function takeUntold(scope: Scope): string[] {
  if (!readSyncMark(scope)?.untold) return [];
  return withScopeLock(scope, () => {
    const sessions = listSessions(scope).slice(0, SESSIONS_SEARCHED);
    const ended = sessions.filter((session) => !isLive(session)).map(({ id }) => sessionFolder(scope, id));
    const texts = new Set([...ended.reverse(), between(scope)].flatMap(takeNotices));
    setUntold(scope, false);
    return [...texts].slice(-UNTOLD_SHOWN).map((text) => `In an earlier session: ${text}`);
  });
}
