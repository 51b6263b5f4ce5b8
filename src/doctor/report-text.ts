import { formatPlace } from '../support/errors.js';
import { printable } from '../support/text.js';
import type { Finding } from './finding.js';

/** Findings as text for a terminal. */
export function reportText(findings: readonly Finding[]): string {
  const lines = findings.map(
    ({ id, severity, message, fix = '', file, line }) =>
      `${severity} ${id} ${file ? formatPlace({ file, line }) : ''}\n  ${message} ${fix}`,
  );
  return printable(lines.join('\n') || 'No problems found.');
}
