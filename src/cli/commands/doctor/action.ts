import { diagnose } from '../../../doctor/diagnose.js';
import type { Finding } from '../../../doctor/finding.js';
import { makeRepairs } from '../../../doctor/fix.js';
import { reportJson } from '../../../doctor/reporters/json.js';
import { reportSarif } from '../../../doctor/reporters/sarif.js';
import { reportText } from '../../../doctor/reporters/text.js';
import type { Scope } from '../../../model/plan.js';
import { commandFor } from '../../../store/scope.js';
import { displayPath } from '../../../support/paths.js';
import { maskText } from '../../../support/secrets.js';
import { EXIT, paint, print, printJson, say } from '../../output.js';
import { scopeFor } from '../../scope.js';
import type { DoctorOptions } from './command.js';

/** One repair can bring the next fault to light, as when a file parses again. */
const FIX_ROUNDS = 4;

async function repairAll(scope: Scope): Promise<Finding[]> {
  for (let round = 0; ; round++) {
    const findings = await diagnose(scope);
    const { made, backup } = await makeRepairs(scope, round < FIX_ROUNDS ? findings : []);
    if (!backup) {
      if (round === 0) say('There is nothing that --fix can safely repair.');
      return findings;
    }
    for (const line of new Set(made.map(({ file, summary }) => `Fixed ${displayPath(file)}: ${summary}`)))
      say(maskText(line));
    if (made.some(({ kind }) => kind !== 'executable'))
      say(`\`${commandFor(scope, `undo ${backup.id}`)}\` puts the old text back.\n`);
  }
}

export async function runDoctor({ json, sarif, strict, fix, ...options }: DoctorOptions): Promise<number> {
  const scope = await scopeFor(options);
  const findings = await (fix ? repairAll(scope) : diagnose(scope));
  if (json || sarif) printJson((sarif ? reportSarif : reportJson)(findings, scope.root));
  else {
    say(`Checked the ${scope.kind === 'user' ? "user's hooks" : `hooks of ${scope.root}`}\n`);
    print(reportText(findings, paint));
    const fixable = findings.filter(({ repair }) => repair).length;
    if (fixable > 0 && !fix) say(`\`${commandFor(scope, 'doctor --fix')}\` repairs ${fixable} of these.`);
  }
  const fails = ({ severity }: Finding) => severity === 'error' || (strict && severity === 'warning');
  return findings.some(fails) ? EXIT.found : EXIT.fine;
}
