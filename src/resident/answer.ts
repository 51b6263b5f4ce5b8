// Answers a call with the same `dispatch` as a new process would, or leaves it to one.

import { dispatch } from '../dispatch/dispatch.js';
import { type Answer, markedOutput } from '../dispatch/request.js';
import type { Scope } from '../model/plan.js';
import { isSamePath, realPath, statOf } from '../support/files.js';
import { monotonicMs } from '../support/system.js';
import type { Call } from './call.js';

/** A shell reads a line byte by byte. Past this length, starting `head` to read it is quicker. */
const LINE_LIMIT = 8 * 1024;

/** A client can move on to another project, whose copy of hookctl may be another one. */
function isOwn({ cwd, argv: [folder = ''] }: Call, scope: Scope): boolean {
  if (!cwd.startsWith('/') || !statOf(cwd)) return false;
  return isSamePath(folder.startsWith('/') ? folder : `${cwd}/${folder}`, scope.folder);
}

export async function answerCall(call: Call, scope: Scope, signal: AbortSignal): Promise<Answer> {
  if (!isOwn(call, scope)) return { declined: 'absent' };
  const { env, argv, stdin } = call;
  return dispatch({ env, cwd: realPath(call.cwd), argv, stdin, signal, takenAt: monotonicMs() });
}

const asLine = (text: string | Buffer) => `${String(text).replaceAll('\\', '\\\\').replaceAll('\n', '\\n')}\n`;

/** See model/resident.ts. */
export function answerLines(answer: Answer): string {
  const output = asLine(answer.declined ? `cold ${answer.declined}` : markedOutput(answer));
  return asLine(answer.stderr ?? '') + (output.length > LINE_LIMIT ? 'long\n' : '') + output;
}
