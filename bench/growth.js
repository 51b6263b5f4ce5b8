// Times `init` and `promote` on large settings, and on a tenth of them.
import { median, node, peakMemory, row, run } from './measure.js';
import { crowdedProject, HOOKCTL } from './projects.js';

const ROUNDS = 5;

/** Each round needs a project of its own. */
export function timeGrowth(top) {
  row('Command', '800 rules and 100 hooks, ms', '8,000 rules and 1,000 hooks, ms', 'Ratio', 'Peak MB');
  row('---', '--:', '--:', '--:', '--:');
  for (const args of [['init'], ['promote', '--all']]) {
    const [name] = args;
    const caseOf = (hooks, round) => ({
      name,
      project: crowdedProject(top, `${name}-${hooks}-${round}`, hooks, { isManaged: name === 'promote' }),
      ...node(HOOKCTL, ...args),
      says: name === 'init' ? `imported ${hooks} hooks` : `Promoted ${9 * hooks} changes`,
      prints: /^/,
    });
    const [small, large] = [100, 1000].map((hooks) =>
      median(Array.from({ length: ROUNDS }, (_, round) => run(caseOf(hooks, round)).ms)),
    );
    const peak = peakMemory(caseOf(1000, 'memory'));
    row(args.join(' '), small.toFixed(0), large.toFixed(0), (large / small).toFixed(1), peak);
  }
}
