import { isCurrentFile } from '../../clients/profiles.js';
import type { Drift } from '../../sync/compare/drift.js';
import { memoised } from '../context.js';

/** The baseline's files that this profile reads, each compared with what the baseline wants of it. */
export const currentDrifts = memoised(async ({ plan, disk }): Promise<Drift[]> => {
  if (!plan) return [];
  for (const { path } of plan.files.filter(isCurrentFile)) disk.watched.add(path);
  // Imported on demand, since a project without a baseline does not need it.
  const { inspect } = await import('../../sync/compare/inspect.js');
  return (await inspect(plan)).filter(({ desired }) => isCurrentFile(desired));
});
