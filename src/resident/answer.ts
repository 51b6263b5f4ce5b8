// Answers a call with the same `dispatch` as a new process would, or leaves it to one.

import { dispatch } from '../dispatch/dispatch.js';
import type { Journal } from '../dispatch/journal.js';
import type { Scope } from '../model/plan.js';
import type { ColdCause } from '../model/resident.js';
import { isSamePath, realPath, statOf } from '../support/files.js';
import { monotonicMs } from '../support/system.js';
import type { Call } from './call.js';

/** A client can move on to another project, whose copy of hookctl may be another one. */
function isOwn({ cwd, argv: [folder = ''] }: Call, scope: Scope): boolean {
  if (!cwd.startsWith('/') || !statOf(cwd)) return false;
  return isSamePath(folder.startsWith('/') ? folder : `${cwd}/${folder}`, scope.folder);
}

/** Notes why the call goes cold. */
export function decline(journal: Journal, cause: ColdCause): undefined {
  journal.note({ cause });
}

/** The reply as one line, or undefined when the call must go cold. */
export async function answerCall(call: Call, scope: Scope, journal: Journal, signal: AbortSignal) {
  if (!isOwn(call, scope)) return decline(journal, 'absent');
  const { env, argv, stdin } = call;
  const cwd = realPath(call.cwd);
  const answer = await dispatch({ env, cwd, argv, stdin, signal, journal, takenAt: monotonicMs() });
  if (answer.declined || answer.code || answer.stderr || answer.failure)
    return decline(journal, answer.declined ?? 'failed');
  return String(answer.stdout ?? '').trimEnd();
}
