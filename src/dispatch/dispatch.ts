// Reads a call, and hands it to the code for its kind of entry.

import { RUNTIMES } from '../clients/runtimes.js';
import { CLIENT_IDS } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import { READY, SELF_TEST, START_ONLY } from '../model/run-marks.js';
import { scopeOfFolder } from '../store/scope.js';
import { withEnvironment } from '../support/environment.js';
import { describeFailure } from '../support/errors.js';
import { version } from '../support/package.js';
import { ownForm } from '../support/path.js';
import { answerEdit } from './around/agent-edits.js';
import { answerLast } from './around/hooks-module.js';
import { entryWrappers } from './around/index.js';
import { scopeOfCall } from './around/layers.js';
import { answerNotices } from './around/lost-settings.js';
import { answerBuiltin, BUILTIN_FLAG } from './builtin.js';
import { answerCleanup } from './cleaner.js';
import { answerEvent } from './event.js';
import { readHookCall } from './hook-call.js';
import { answerReady, leaveReadyMark } from './ready.js';
import { Recorder } from './recorder.js';
import type { Answer, DispatchRequest } from './request.js';
import { answerStandalone } from './standalone.js';
import { type Entry, NoReply, wrap } from './work.js';

const USAGE = `hookctl: usage: run ${CLIENT_IDS.join('|')} EVENT, with the payload on stdin.\n`;

/** `ids` are the hooks that the entry names after its flag. */
async function answerEntry(entry: Entry, ids: readonly string[]): Promise<Answer> {
  try {
    if (entry.flag === '--hook') return await answerStandalone(entry, ids[0]);
    if (entry.flag === '--notices') return await answerNotices(entry);
    if (entry.flag === '--edited') return await answerEdit(entry);
    return await answerEvent(entry);
  } catch (error) {
    if (error instanceof NoReply) return error.answer;
    throw error;
  }
}

/** With a scope, the test also fails on whatever would keep a session from having its baseline. */
async function answerSelfTest(scope: Scope | undefined): Promise<Answer> {
  const problems = scope ? (await import('../session/index.js')).obstaclesToSession(scope) : [];
  return { stdout: [`hookctl ${version}`, ...problems, ''].join('\n'), code: problems.length > 0 ? 1 : 0 };
}

async function answer(request: DispatchRequest): Promise<Answer> {
  const { argv, stdin, signal } = request;
  const [given = '', name, entryEvent, flag, ...ids] = argv;
  const folder = ownForm(given);
  if (name === SELF_TEST)
    return answerSelfTest(folder && entryEvent !== START_ONLY ? scopeOfFolder(folder) : undefined);
  const client = CLIENT_IDS.find((id) => id === name);
  if (!folder || !entryEvent || !(client || name === READY)) return { stderr: USAGE, code: 1 };
  const nearest = scopeOfFolder(folder);
  if (!client) return answerReady(nearest, argv.slice(2), stdin).finally(() => leaveReadyMark(nearest, stdin));
  if (flag === BUILTIN_FLAG) return answerBuiltin({ scope: nearest, client, entryEvent }, stdin);
  // A relay's work is all in the `run` script.
  if (flag === '--relay') return {};

  const scope = await scopeOfCall(nearest, client, RUNTIMES[client].wrappers, request);
  const call = await readHookCall(scope, client, entryEvent, stdin, request);
  const entry = { call, recorder: new Recorder(call), signal, flag };
  try {
    if (flag === '--cleanup' || flag === '--await') return await answerCleanup(entry, ids);
    if (flag === '--last') return await answerLast(call);
    return await wrap(entryWrappers(call), (wrapped) => answerEntry(wrapped, ids))(entry);
  } finally {
    entry.recorder.close();
    leaveReadyMark(nearest, stdin);
  }
}

/** Answers one call of a client. It keeps no state between calls, several can run at once, and it never rejects. */
export function dispatch(request: DispatchRequest): Promise<Answer> {
  return withEnvironment({ env: request.env, cwd: request.cwd }, () =>
    answer(request).catch((error) => ({ failure: describeFailure(error) })),
  );
}
