// Whether a session start must run the checks. Only then is their machinery loaded.

import { existsSync } from 'node:fs';
import { otherFolder } from '../../clients/profiles.js';
import { failureDigest, REPEAT_AFTER_MS } from '../../evidence/failure-digest.js';
import { textField } from '../../model/verdict.js';
import { type CheckMark, newsMarkFile, readCheckMark } from '../../store/marks.js';
import type { AppliedPlan } from '../../store/plan.js';
import { sessionDirOf } from '../../store/sessions.js';
import { readSummary, saveSummary } from '../../store/summary.js';
import { unchanged } from '../../support/files.js';
import { isLinkedWorktree } from '../../support/repository.js';
import type { HookCall } from '../hook-call.js';
import type { Recorder } from '../recorder.js';

/** Reads what the clients have recorded since the last start. Without `mark`, a hook may have changed since. */
async function hasNews(call: HookCall, plan: AppliedPlan | undefined, mark: CheckMark | undefined, recorder: Recorder) {
  const { scope, client, guest, session, common } = call;
  const file = newsMarkFile(scope, otherFolder(scope, client));
  const earlier = file.peek();
  const starting = { client: guest ?? client, id: session, path: textField(common, 'transcript_path') ?? '' };
  if (mark && earlier && starting.path in earlier.stamps && unchanged(earlier.stamps)) return false;
  const { readNews } = await import('../../records/news.js');
  const news = readNews(scope, earlier && (mark ? earlier : { ...earlier, signs: {} }), starting);
  recorder.attempt(() => file.write(news.mark));
  // A session of which only the client has a record may have made calls that no hook saw.
  const { PreToolUse = [], PostToolUse = [] } = plan?.chains[client] ?? {};
  const isUnheard = (id: string) => !existsSync(sessionDirOf(scope, id));
  const isGuarded = [...PreToolUse, ...PostToolUse].some(({ direct }) => !direct);
  const isOverdue = Date.now() - (mark?.checkedAt ?? 0) >= REPEAT_AFTER_MS;
  return news.isNotable || (news.withCalls.length > 0 && (isOverdue || (isGuarded && news.withCalls.some(isUnheard))));
}

export async function isCheckDue(call: HookCall, plan: AppliedPlan | undefined, recorder: Recorder): Promise<boolean> {
  const { scope, client, launchFolder } = call;
  const saved = readCheckMark(scope, otherFolder(scope, client));
  const mark = saved && unchanged(saved.stamps) ? saved : undefined;
  if ((await hasNews(call, plan, mark, recorder)) || !mark || !plan) return true;
  // Its entries are the main checkout's, and may not fit this baseline.
  if (launchFolder && isLinkedWorktree(scope.root)) return true;
  const { summary, added } = readSummary(scope);
  if (added > 50) recorder.attempt(() => saveSummary(scope, summary));
  const isTimeToRepeat = (shownAt: number) => Date.now() - shownAt >= REPEAT_AFTER_MS;
  return mark.failureDigest !== failureDigest(plan, summary) || Object.values(mark.shown).some(isTimeToRepeat);
}
