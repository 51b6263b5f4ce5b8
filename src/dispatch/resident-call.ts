// What a dispatch does beside its work when the baseline has a resident. A new process starts one if there is none.
// Either kind records who answered, for doctor.

import { join } from 'node:path';
import { COLD_VARIABLE, type ColdCause } from '../model/resident.js';
import { ResidentFolder } from '../store/resident.js';
import { variable } from '../support/environment.js';
import { packageRoot } from '../support/package.js';
import { childProcesses, isAlive, nodePath } from '../support/system.js';
import type { HookCall } from './hook-call.js';
import type { Recorder } from './recorder.js';
import type { Answer, DispatchRequest } from './request.js';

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

export async function besideResident(
  call: HookCall,
  recorder: Recorder,
  { argv: [, , , flag], takenAt }: DispatchRequest,
  path: string,
  work: () => Promise<Answer>,
): Promise<Answer> {
  if (takenAt !== undefined) {
    const answer = await work();
    if (!answer.declined) recorder.residentCall();
    return answer;
  }
  if (flag && flag !== '--anchor') return work();
  const folder = new ResidentFolder(path);
  const isThere = recorder.attempt(() => folder.isAlive(folder.current));
  if (!isThere) recorder.attempt(() => startResident(call, folder));
  const answer = await work();
  const cause = (variable(COLD_VARIABLE) as ColdCause | undefined) ?? (isThere ? 'busy' : 'absent');
  // Only after the work is the state folder known to be this project's, which may have moved.
  if (call.event !== 'SessionStart') recorder.residentCall(cause);
  return answer;
}
