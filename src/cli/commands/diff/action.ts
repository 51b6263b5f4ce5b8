import { findBaseline } from '../../../baseline/find.js';
import { variable } from '../../../support/environment.js';
import { compareFiles } from '../../../sync/compare/comparison.js';
import { loadTui } from '../../load-tui.js';
import { EXIT, say, usesColour } from '../../output.js';
import { scopeWith } from '../../scope.js';
import type { DiffOptions } from './command.js';
import { printJsonDiff, printPlainDiff } from './plain.js';

export async function runDiff(options: DiffOptions): Promise<number> {
  const scope = await scopeWith(options, findBaseline);
  const hasTerminal = process.stdin.isTTY && process.stdout.isTTY && variable('TERM') !== 'dumb';
  if (hasTerminal && !options.json && !options.plain) {
    const { runInterface } = await loadTui();
    (await runInterface(scope, usesColour())).forEach(say);
    return EXIT.fine;
  }
  const comparison = await compareFiles(scope);
  await (options.json ? printJsonDiff : printPlainDiff)(comparison);
  const problems = comparison.drifts.flatMap(({ problem }) => problem ?? []);
  problems.forEach(say);
  return problems.length > 0 ? EXIT.couldNotRun : EXIT.fine;
}
