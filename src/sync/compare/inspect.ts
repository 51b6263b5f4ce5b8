import { existsSync } from 'node:fs';
import { isUsersSkill } from '../../clients/common/skill.js';
import { readBytes } from '../../formats/read.js';
import { type Change, WHOLE_FILE } from '../../model/change.js';
import type { DesiredFile, DesiredOwn } from '../../model/desired.js';
import type { Plan } from '../../plan/compile.js';
import type { Lock } from '../../plan/lock/lock-file.js';
import { type IsLocked, lockedFiles, lockedIn } from '../../plan/lock/lock-items.js';
import { readFileStates } from '../../store/applied.js';
import type { FileState, FileStates } from '../../store/file-states.js';
import { describeError, isExpected } from '../../support/errors.js';
import { linkTarget, realPath, stampOf } from '../../support/files.js';
import { extname } from '../../support/path.js';
import { inspectLock, readLock } from '../lock/inspect-lock.js';
import { type Drift, foreignLink } from './drift.js';
import { inspectData, inspectOverrides } from './inspect-data.js';
import { inspectText } from './inspect-text.js';
import { withholdExposing } from './withhold.js';

/** An empty text means that the file should not exist. */
function inspectOwn(desired: DesiredOwn, state: FileState | undefined): Drift {
  const { path: file } = desired;
  const stamp = stampOf(file);
  const bytes = readBytes(file);
  if (isUsersSkill(file, bytes)) return { desired, stamp, changes: [], render: () => bytes };
  const [live, baseline] = [bytes?.toString(), desired.text || undefined];
  const isAnothers = Boolean(live && !live.includes('hookctl') && linkTarget(file));
  const problem = isAnothers ? foreignLink(file) : undefined;
  const last = (state?.applied.kind === 'own' && state.applied.text) || undefined;
  const change: Change = {
    file,
    key: WHOLE_FILE,
    kind: live === undefined ? 'missing' : baseline === undefined ? 'extra' : 'changed',
    pinned: true,
    baseline,
    live,
    origin: live === last || baseline === undefined ? 'baseline' : 'live',
    kept: false,
    target: { type: 'file' },
  };
  // Git may check a file out with CRLF, which harms only the shell script.
  const isSame = (extname(file) ? live?.replaceAll('\r\n', '\n') : live) === baseline;
  const changes = problem || isSame ? [] : [change];
  return {
    desired,
    bytes,
    stamp,
    changes,
    problem,
    render: () => (baseline === undefined ? undefined : Buffer.from(baseline)),
  };
}

/** What is wanted of a file that the baseline no longer governs: that hookctl's part of it goes. */
export function retired(applied: DesiredFile): DesiredFile {
  switch (applied.kind) {
    case 'own':
      return { ...applied, text: '' };
    case 'overrides':
      return { ...applied, pins: [], entries: applied.entries && [] };
    case 'text':
      return { ...applied, text: undefined };
    case 'data':
      return {
        ...applied,
        section: undefined,
        mode: 'merge',
        settings: {},
        pins: [],
        duplicates: [],
        entries: applied.entries && [],
      };
  }
}

async function inspectFile(
  desired: DesiredFile,
  state: FileState | undefined,
  hookIds: readonly string[],
  isLocked: IsLocked | undefined,
): Promise<Drift> {
  try {
    switch (desired.kind) {
      case 'data':
        return await inspectData(desired, state, hookIds, isLocked);
      case 'overrides':
        return await inspectOverrides(desired, state);
      case 'own':
        return inspectOwn(desired, state);
      case 'text':
        return inspectText(desired, state, isLocked);
    }
  } catch (error) {
    if (!isExpected(error)) throw error;
    return {
      desired,
      stamp: stampOf(desired.path),
      changes: [],
      problem: describeError(error),
      render: () => undefined,
    };
  }
}

/** The files that this machine's records or the lock know of, and that the plan no longer has, as last applied. */
function formerFiles({ scope, files, clients }: Plan, states: FileStates, lock: Lock): DesiredFile[] {
  const known = [...Object.values(states.files).map(({ applied }) => applied), ...lockedFiles(lock, scope)];
  const governed = new Set(files.map(({ path }) => realPath(path)));
  const others = known.filter(
    (file) => known.find(({ path }) => path === file.path) === file && !governed.has(realPath(file.path)),
  );
  return others.flatMap((file) => {
    const { profile } = file;
    if (!profile || !clients.includes(profile.client)) return file;
    // Another process may have applied the baseline to this folder since the plan was made.
    if (profile.name === undefined && existsSync(profile.dir)) return [];
    // A folder that is no longer a profile keeps its settings, so that its permissions stay as strict.
    return file.kind === 'data' ? { ...file, settings: {}, pins: [] } : file;
  });
}

/**
 * Compares every file that the baseline governs, or has just stopped governing. Writes nothing. With `mayExpose`, the
 * user has agreed that their credentials go to the baseline's new endpoints.
 */
export async function inspect(
  plan: Plan,
  states: FileStates = readFileStates(plan.scope),
  mayExpose = false,
): Promise<Drift[]> {
  const found = readLock(plan);
  const lock = found?.lock ?? new Map();
  const compare = (desired: DesiredFile, state: FileState | undefined) =>
    inspectFile(desired, state, plan.baseline.hookIds, lockedIn(lock, plan.scope, desired));
  const drifts = await Promise.all([
    ...plan.files.map((desired) => compare(desired, states.files[desired.path])),
    ...formerFiles(plan, states, lock).map(async (applied) => {
      const drift = await compare(retired(applied), { applied });
      const isSound = !drift.changes.some(({ target }) => target.type === 'file') || applied.kind === 'own';
      return { ...drift, changes: drift.changes.filter(({ kept, isRescue }) => isSound && !kept && !isRescue) };
    }),
  ]);
  for (const { desired, changes } of drifts) {
    if (!mayExpose) withholdExposing(changes);
    const name = !desired.isShared && desired.profile?.name;
    if (name) for (const change of changes) change.profile = name;
  }
  return found ? [...drifts, inspectLock(plan, found, drifts)] : drifts;
}
