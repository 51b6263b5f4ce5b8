import { conflictError } from '../../formats/live-file.js';
import { readBytes } from '../../formats/read.js';
import { type Change, WHOLE_FILE } from '../../model/change.js';
import type { DesiredFile, DesiredOwn } from '../../model/desired.js';
import type { Plan } from '../../plan/compile.js';
import { type FileState, type FileStates, readFileStates } from '../../store/file-states.js';
import { describeError, isExpected } from '../../support/errors.js';
import { stampOf } from '../../support/files.js';
import type { Drift } from './drift.js';
import { inspectData, inspectOverrides } from './inspect-data.js';
import { inspectText } from './inspect-text.js';

/** An empty text means that the file should not exist. */
function inspectOwn(desired: DesiredOwn, state: FileState | undefined): Drift {
  const { path: file } = desired;
  const stamp = stampOf(file);
  const bytes = readBytes(file);
  const [live, baseline] = [bytes?.toString(), desired.text || undefined];
  const problem = conflictError(live ?? '', file)?.message;
  const last = state?.applied.kind === 'own' ? state.applied.text : undefined;
  const change: Change = {
    file,
    key: WHOLE_FILE,
    kind: live === undefined ? 'missing' : baseline === undefined ? 'extra' : 'changed',
    pinned: true,
    baseline,
    live,
    origin: live === last ? 'baseline' : 'live',
    kept: false,
    target: { type: 'file' },
  };
  const changes = problem || live === baseline ? [] : [change];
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
      return { ...applied, pins: [] };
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
): Promise<Drift> {
  try {
    switch (desired.kind) {
      case 'data':
        return await inspectData(desired, state, hookIds);
      case 'overrides':
        return await inspectOverrides(desired);
      case 'own':
        return inspectOwn(desired, state);
      case 'text':
        return inspectText(desired, state);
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

/** Compares every file that the baseline governs, or has just stopped governing. Writes nothing. */
export async function inspect(plan: Plan, states: FileStates = readFileStates(plan.scope)): Promise<Drift[]> {
  const { hookIds } = plan.baseline;
  const former = Object.values(states.files).filter(
    ({ applied }) => !plan.files.some(({ path }) => path === applied.path),
  );
  return Promise.all([
    ...plan.files.map((desired) => inspectFile(desired, states.files[desired.path], hookIds)),
    ...former.map(async ({ applied }) => {
      const drift = await inspectFile(retired(applied), { applied }, hookIds);
      const isSound = !drift.changes.some(({ target }) => target.type === 'file') || applied.kind === 'own';
      return { ...drift, changes: drift.changes.filter(({ kept }) => isSound && !kept) };
    }),
  ]);
}
