// When the baseline has a resident, a new process starts one if there is none. Both record who answered, for doctor.

import { COLD_VARIABLE, type ColdCause, RESIDENT_VARIABLE } from '../../model/resident.js';
import { ResidentFolder } from '../../store/resident.js';
import { variable } from '../../support/environment.js';
import { packageRoot } from '../../support/package.js';
import { join } from '../../support/path.js';
import { childProcesses, isAlive, nodePath } from '../../support/system.js';
import type { HookCall } from '../hook-call.js';
import { type ChainWrapper, type EntryWrapper, NoReply } from '../work.js';
import { needsSessionWork } from './repair.js';

/** A small heap keeps the process small, and the time to fork a hook grows with its size. */
const NODE_FLAGS = ['--max-semi-space-size=1', '--v8-pool-size=1'];

function startResident({ scope, event }: HookCall, folder: ResidentFolder): void {
  if (event === 'SessionEnd' || !isAlive(folder.client) || !folder.claimStart()) return;
  // Each call brings its own environment. The resident needs only to find the state folder.
  const places = Object.fromEntries(
    ['HOME', 'XDG_CONFIG_HOME', 'XDG_STATE_HOME'].map((name) => [name, variable(name)]),
  );
  const options = { env: { ...places, PATH: `${variable('PATH')}:/usr/bin:/bin` }, cwd: '/', detached: true };
  const args = [...NODE_FLAGS, join(packageRoot, 'dist', 'resident.cjs'), folder.path, scope.folder];
  childProcesses()
    .spawn(nodePath, args, { ...options, stdio: 'ignore' })
    .on('error', () => {})
    .unref();
}

export const withResident: EntryWrapper = async (entry, next) => {
  const { call, recorder, flag } = entry;
  const path = variable(RESIDENT_VARIABLE);
  if (!path || (flag && flag !== '--anchor')) return next(entry);
  if (call.takenAt !== undefined) {
    const answer = await next(entry);
    if (!answer.declined) recorder.residentCall();
    return answer;
  }
  const folder = new ResidentFolder(path);
  const isThere = recorder.attempt(() => folder.isAlive(folder.current));
  if (!isThere) recorder.attempt(() => startResident(call, folder));
  const answer = await next(entry);
  const cause = (variable(COLD_VARIABLE) as ColdCause | undefined) ?? (isThere ? 'busy' : 'absent');
  // Only after the work is the state folder known to be this project's, which may have moved.
  if (call.event !== 'SessionStart') recorder.residentCall(cause);
  return answer;
};

/** A repair keeps state in its modules, and would hold up the resident's other calls. So a new process makes it. */
export const declineRepairs: ChainWrapper = (work, next) => {
  if (work.call.takenAt !== undefined && needsSessionWork(work.call, work.plan))
    throw new NoReply({ declined: 'repair' });
  return next(work);
};
