// While the baseline cannot be compiled, a file that another program has overwritten gets back what was last applied.

import { findBaseline } from '../baseline/find.js';
import { isCurrentFile } from '../clients/profiles.js';
import type { Change } from '../model/change.js';
import type { Scope } from '../model/plan.js';
import { readFileStates } from '../store/applied.js';
import { isInForce } from '../store/ejection.js';
import { withScopeLock } from '../store/lock.js';
import { commandFor } from '../store/scope.js';
import { displayPath } from '../support/paths.js';
import { printable } from '../support/text.js';
import { backUpOverwritten, writeFor } from '../sync/apply/sync.js';
import { inspectData } from '../sync/compare/inspect-data.js';
import { withholdExposing } from '../sync/compare/withhold.js';
import { writeFiles } from '../sync/write/write.js';
import { type SessionOutcome, unwritten } from './outcome.js';

const isLoss = ({ isLost, target, kind, live, kept }: Change) =>
  !kept && (isLost || (target.type === 'file' && (kind === 'missing' || live === 'empty')));

async function restore(scope: Scope): Promise<SessionOutcome> {
  if (!isInForce(scope)) return { messages: [] };
  const inspections = Object.values(readFileStates(scope).files).flatMap((state) =>
    state.applied.kind === 'data' && isCurrentFile(state.applied)
      ? inspectData(state.applied, state, [], undefined)
      : [],
  );
  const drifts = await Promise.all(inspections);
  for (const { changes } of drifts) withholdExposing(changes);
  const writes = drifts.flatMap((drift) => writeFor(drift, drift.changes.filter(isLoss)));
  if (writes.length === 0) return { messages: [] };
  const overwritten = backUpOverwritten(scope, drifts, writes);
  const { written, problems } = await writeFiles(scope, 'start', writes);
  const sentences = [
    ...written.map(
      ({ path }) =>
        `${displayPath(path, scope.root)} had been overwritten, so hookctl put back what it last applied there.`,
    ),
    ...(overwritten ? [`\`${commandFor(scope, `undo ${overwritten.id}`)}\` brings back your own keys too.`] : []),
    ...problems,
  ];
  return { messages: sentences.map((sentence) => printable(`hookctl: ${sentence}`)), repairedAt: Date.now() };
}

export async function restoreLastApplied(scope: Scope): Promise<SessionOutcome> {
  try {
    // A branch without a baseline has no entries of hookctl's either.
    return findBaseline(scope) ? await withScopeLock(scope, () => restore(scope)) : { messages: [] };
  } catch (error) {
    return { messages: [unwritten(error)] };
  }
}
