import { displayPath } from '../../support/paths.js';
import type { Diagnosis } from '../diagnose.js';
import { amountOf } from './text.js';

function findingsOf({ findings, scope }: Diagnosis) {
  return findings.map(({ id, severity, message, fix, file, line, hook, profile, excerpt, repair }) => ({
    id,
    severity,
    message,
    fix,
    file: file && displayPath(file, scope.root),
    line,
    hook,
    profile,
    excerpt,
    fixable: repair && true,
  }));
}

/** The shape of `doctor --json`. A file is relative to its scope's root, which `folder` names when there are several. */
export function reportJson(diagnoses: readonly Diagnosis[]): object {
  if (diagnoses.length === 1) return { findings: diagnoses.flatMap(findingsOf) };
  const folderOf = ({ scope }: Diagnosis) => displayPath(scope.root);
  return {
    findings: diagnoses.flatMap((each) => findingsOf(each).map((finding) => ({ ...finding, folder: folderOf(each) }))),
    folders: diagnoses.map((each) => ({
      folder: folderOf(each),
      hooks: each.checked.hooks,
      errors: amountOf(each.findings, 'error'),
      warnings: amountOf(each.findings, 'warning'),
      notes: amountOf(each.findings, 'info'),
    })),
  };
}
