import { takeSurvey } from '../../sync/settle.js';
import { EXIT, say, usesColour } from '../output.js';
import { type CommonOptions, scopeFor } from '../scope.js';

export async function diff(options: CommonOptions & { json?: boolean; plain?: boolean }): Promise<number> {
  const survey = takeSurvey(scopeFor(options));
  const hasTerminal = process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';
  if (hasTerminal && !options.json && !options.plain) {
    const { runInterface } = await import('../../tui/run.js');
    (await runInterface(survey, usesColour())).forEach(say);
    return EXIT.fine;
  }
  const { printJsonDiff, printPlainDiff } = await import('../plain-diff.js');
  (options.json ? printJsonDiff : printPlainDiff)(survey);
  const problems = survey.drifts.flatMap(({ problem }) => problem ?? []);
  problems.forEach(say);
  return problems.length > 0 ? EXIT.couldNotRun : EXIT.fine;
}
