import { displayPath } from '../../support/paths.js';
import type { Finding } from '../finding.js';

/** The shape of `doctor --json`. Files are relative to `root`. */
export function reportJson(findings: readonly Finding[], root: string): object {
  return {
    findings: findings.map(({ id, severity, message, fix, file, line, hook, profile, excerpt, repair }) => ({
      id,
      severity,
      message,
      fix,
      file: file && displayPath(file, root),
      line,
      hook,
      profile,
      excerpt,
      fixable: repair && true,
    })),
  };
}
