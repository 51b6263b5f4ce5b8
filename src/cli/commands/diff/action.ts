import { findBaseline } from '../../../baseline/find.js';
import { variable } from '../../../support/environment.js';
import { compareScope } from '../../../sync/compare/comparison.js';
import { EXIT, say, usesColour } from '../../output.js';
import { scopeWith } from '../../scope.js';
import type { DiffOptions } from './command.js';

export async function runDiff(options: DiffOptions): Promise<number> {
  const comparison = await compareScope(await scopeWith(options, findBaseline));
  const hasTerminal = process.stdin.isTTY && process.stdout.isTTY && variable('TERM') !== 'dumb';
  if (hasTerminal && !options.json && !options.plain) {
    const { runInterface } = await import('../../../tui/run.js');
    (await runInterface(comparison, usesColour())).forEach(say);
    return EXIT.fine;
  }
  const { printJsonDiff, printPlainDiff } = await import('./plain.js');
  await (options.json ? printJsonDiff : printPlainDiff)(comparison);
  const problems = comparison.drifts.flatMap(({ problem }) => problem ?? []);
  problems.forEach(say);
  return problems.length > 0 ? EXIT.couldNotRun : EXIT.fine;
}
