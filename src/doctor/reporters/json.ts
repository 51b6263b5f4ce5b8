import { displayPath } from '../../support/paths.js';
import type { Diagnosis } from '../diagnose.js';
import type { Finding } from '../finding.js';
import { placesOf } from '../fold.js';
import { amountOf } from './text.js';

function fieldsOf(finding: Finding, root: string) {
  const { message, fix, file, line, hook, profile, excerpt } = finding;
  const fixable = placesOf(finding).some(({ repair }) => repair) || undefined;
  return { message, fix, file: file && displayPath(file, root), line, hook, profile, excerpt, fixable };
}

function findingsOf({ findings, scope: { root } }: Diagnosis) {
  return findings.map((finding) => ({
    id: finding.id,
    severity: finding.severity,
    ...fieldsOf(finding, root),
    places: finding.places?.map((place) => fieldsOf(place, root)),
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
