import { expandPath, isInside } from '../support/paths.js';
import type { DoctorContext } from './context.js';

/** Whether a baseline's `doctor.ignore` silences a finding. */
export function isIgnored(
  { id, file, hook }: { id: string; file?: string; hook?: string },
  { plans }: DoctorContext,
): boolean {
  return plans.some(({ baseline, scope }) =>
    baseline.value.doctor?.ignore?.some((entry) => {
      const path = entry.file && expandPath(entry.file, { base: scope.root, project: scope.root, session: '' });
      return entry.id === id && (!entry.hook || entry.hook === hook) && (!path || (file && isInside(path, file)));
    }),
  );
}
