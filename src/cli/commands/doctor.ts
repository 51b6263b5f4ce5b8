import { diagnose } from '../../doctor/diagnose.js';
import { reportText } from '../../doctor/report-text.js';
import { EXIT, print, printJson } from '../output.js';
import { type CommonOptions, scopeFor } from '../scope.js';

export async function doctor(options: CommonOptions & { json?: boolean }): Promise<number> {
  const findings = await diagnose(scopeFor(options));
  if (options.json) printJson({ findings });
  else print(reportText(findings));
  return findings.some(({ severity }) => severity === 'error') ? EXIT.found : EXIT.fine;
}
