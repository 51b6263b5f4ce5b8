import { findBaseline, requireBaseline } from '../../../baseline/find.js';
import { compareFiles } from '../../../sync/compare/comparison.js';
import { hasTerminal, openUi } from '../../open-ui.js';
import { EXIT, say } from '../../output.js';
import { scopeWith } from '../../scope.js';
import type { DiffOptions } from './command.js';
import { printJsonDiff, printPlainDiff } from './plain.js';

export async function runDiff(options: DiffOptions): Promise<number> {
  const scope = await scopeWith(options, findBaseline);
  if (hasTerminal() && !options.json && !options.plain) {
    requireBaseline(scope);
    return openUi(scope, true);
  }
  const comparison = await compareFiles(scope);
  await (options.json ? printJsonDiff : printPlainDiff)(comparison);
  const problems = comparison.drifts.flatMap(({ problem }) => problem ?? []);
  problems.forEach(say);
  return problems.length > 0 ? EXIT.couldNotRun : EXIT.fine;
}
