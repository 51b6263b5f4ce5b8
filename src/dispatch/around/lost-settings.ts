// When the folder of a project's settings goes for a moment, as in the checkout of an old commit, the client drops its
// hooks and does not notice its return. The repair plugin stays loaded, so its entries look for that.

import { readFileSync, utimesSync } from 'node:fs';
import type { Verdict } from '../../model/verdict.js';
import { listSessions, sessionDirOf, takeNotices } from '../../store/sessions.js';
import { sleep } from '../../support/deadline.js';
import { variable } from '../../support/environment.js';
import { isFile, statOf, writePrivate } from '../../support/files.js';
import { dirname, join } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { type HookCall, isSessionStart } from '../hook-call.js';
import { composeReply } from '../reply.js';
import type { Answer } from '../request.js';
import type { ChainWrapper, Entry } from '../work.js';

/** The `run` script starts hookctl for those entries only when the folder is newer than this file. */
const markIn = (sessionDir: string) => join(sessionDir, 'settings-folder');

function watchedFolder({ scope, runtime, launchFolder }: HookCall): string | undefined {
  const file = scope.kind === 'project' && !launchFolder && runtime.wrappers.repairPlugin?.settingsFile(scope);
  return file ? dirname(file) : undefined;
}

const identityOf = (folder: string) => `${statOf(folder)?.ino} ${statOf(folder)?.birthtimeMs}`;

/** A new folder can get the old one's number. Where no time of birth is kept, Node gives the time of the last change. */
function isReplaced(folder: string, earlier: string): boolean {
  const parent = statOf(dirname(folder));
  const parts = parent?.birthtimeMs === parent?.ctimeMs ? 1 : 2;
  return earlier.split(' ', parts).join() !== identityOf(folder).split(' ', parts).join();
}

/** A client that goes on to another session still watches only the folder that it found at its launch. */
function markFolder(call: HookCall): void {
  const { scope, common, runtime, sessionDir } = call;
  const folder = watchedFolder(call);
  if (!folder) return;
  const client = Number(variable(runtime.pidVariable));
  const earlier = (common.source === 'startup' ? [] : listSessions(scope))
    .flatMap(({ id, pid }) => (pid === client ? markIn(sessionDirOf(scope, id)) : []))
    .find(isFile);
  writePrivate(markIn(sessionDir), earlier ? readFileSync(earlier) : identityOf(folder));
  if (earlier) utimesSync(markIn(sessionDir), 0, 0);
}

export const noteSettingsFolder: ChainWrapper = (work, next) => {
  if (isSessionStart(work.call)) work.recorder.attempt(() => markFolder(work.call));
  return next(work);
};

/** Makes the client read its settings again if their folder was replaced. This call has had no gate, so it is denied. */
async function reloadLostSettings({ call, recorder }: Entry): Promise<Verdict> {
  const { runtime, scope, event } = call;
  const folder = watchedFolder(call);
  const mark = markIn(call.sessionDir);
  if (!folder || !isFile(mark)) return {};
  const isLost = isReplaced(folder, readFileSync(mark, 'utf8'));
  if (isLost) {
    runtime.wrappers.repairPlugin?.reloadSettings();
    await sleep(runtime.reloadMs ?? 0);
  }
  recorder.attempt(() => writePrivate(mark, identityOf(folder)));
  if (!isLost) return {};
  const what = `${displayPath(folder, scope.root)} was removed and made again, so the client may have dropped this project's hooks and gates`;
  return {
    messages: [
      `hookctl: ${what}. They are loaded again now. Restart the client, because it no longer notices changes to that folder.`,
    ],
    ...(event === 'PreToolUse' && {
      decision: 'deny',
      reasons: [`Blocked: ${what}. They are back. Try the call again.`],
    }),
  };
}

/** Answers the repair plugin's entries on a prompt and on a gate's calls. */
export async function answerNotices(entry: Entry): Promise<Answer> {
  const { call, recorder } = entry;
  const verdict = await reloadLostSettings(entry);
  return { stdout: composeReply(call, [verdict, { messages: recorder.attempt(() => takeNotices(call.sessionDir)) }]) };
}
