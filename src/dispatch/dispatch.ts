import { RUNTIMES } from '../clients/runtimes.js';
import { CLIENT_IDS } from '../model/clients.js';
import { RESIDENT_VARIABLE } from '../model/resident.js';
import { READY, SELF_TEST } from '../model/run-marks.js';
import { scopeOfFolder } from '../store/scope.js';
import { takeNotices } from '../store/sessions.js';
import { variable, withEnvironment } from '../support/environment.js';
import { describeFailure, isDebugging } from '../support/errors.js';
import { version } from '../support/package.js';
import { answerEvent, answerRelay, answerStandalone } from './answers.js';
import { answerBuiltin, BUILTIN_FLAG } from './builtin.js';
import { answerCleanup } from './cleaner.js';
import { withDebugReport } from './debug.js';
import { answerGuest } from './guest.js';
import type { HookCall } from './hook-call.js';
import { readHookCall } from './hook-call.js';
import { withHookOutput } from './hook-output.js';
import { answerLast } from './hooks-module.js';
import { scopeOfCall } from './layers.js';
import { reloadLostSettings } from './lost-settings.js';
import { isHeard } from './prepare.js';
import { answerReady, leaveReadyMark } from './ready.js';
import { Recorder } from './recorder.js';
import { composeReply } from './reply.js';
import type { Answer, DispatchRequest } from './request.js';
import { besideResident } from './resident-call.js';
import { unwantedNotice, wantsSubfolders } from './subfolder.js';

const USAGE = `hookctl: usage: run ${CLIENT_IDS.join('|')} EVENT, with the payload on stdin.\n`;

async function route(call: HookCall, recorder: Recorder, request: DispatchRequest): Promise<Answer> {
  const [flag, ...ids] = request.argv.slice(3);
  if (flag === '--cleanup' || flag === '--await')
    return answerCleanup(call, recorder, { ids, waits: flag === '--await' });
  if (flag === '--last') return answerLast(call);
  if (call.launchFolder && !(await wantsSubfolders(call.scope)))
    return flag || !isHeard(call) ? {} : { stdout: composeReply(call, [{ messages: unwantedNotice(call) }]) };
  if (flag === '--notices')
    return { stdout: composeReply(call, [await reloadLostSettings(call), { messages: takeNotices(call.sessionDir) }]) };
  if (flag === '--relay') return answerRelay(call);
  const isChain = flag !== '--hook';
  const answerEntry = () =>
    isChain
      ? answerEvent(call, recorder, request.signal, flag === '--anchor' ? 'plugin' : 'entry')
      : answerStandalone(call, recorder, request.signal, ids[0] ?? '');
  const guest = call.guest && call.runtime.guest;
  return guest ? answerGuest(call, guest, { recorder, isChain }, answerEntry) : answerEntry();
}

async function answer(request: DispatchRequest): Promise<Answer> {
  const [folder, name, entryEvent] = request.argv;
  if (name === SELF_TEST) return { stdout: `hookctl ${version}\n` };
  if (folder && name === READY) {
    const scope = scopeOfFolder(folder);
    return answerReady(scope, request.argv.slice(2), request.stdin).finally(() => leaveReadyMark(scope, request.stdin));
  }
  const client = CLIENT_IDS.find((id) => id === name);
  if (!folder || !client || !entryEvent) return { stderr: USAGE, code: 1 };
  const nearest = scopeOfFolder(folder);
  if (request.argv[3] === BUILTIN_FLAG) return answerBuiltin({ scope: nearest, client, entryEvent }, request.stdin);
  const scope = scopeOfCall(nearest, RUNTIMES[client], request.argv.slice(1), request.stdin);
  const call = await readHookCall(scope, client, entryEvent, request.stdin, request);
  const recorder = new Recorder(call);
  try {
    const folder = variable(RESIDENT_VARIABLE);
    const work = async () => {
      const answered = await route(call, recorder, request);
      const { results } = recorder;
      return withHookOutput(isDebugging() ? withDebugReport(answered, call, results) : answered, call, results);
    };
    return await (folder ? besideResident(call, recorder, request, folder, work) : work());
  } finally {
    recorder.close();
    leaveReadyMark(nearest, request.stdin);
  }
}

/** Answers one call of a client. It keeps no state between calls, several can run at once, and it never rejects. */
export function dispatch(request: DispatchRequest): Promise<Answer> {
  return withEnvironment({ env: request.env, cwd: request.cwd }, () =>
    answer(request).catch((error) => ({ failure: describeFailure(error) })),
  );
}
