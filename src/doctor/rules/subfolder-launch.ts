import { RUNTIMES } from '../../clients/runtimes.js';
import { LAUNCH_VARIABLE } from '../../model/run-marks.js';
import { asksForSubfolders, subfolderProblem } from '../../plan/subfolders.js';
import { readChains } from '../../store/applied.js';
import { variable } from '../../support/environment.js';
import { workingFolder } from '../../support/errors.js';
import { realPath } from '../../support/files.js';
import { isInside } from '../../support/paths.js';
import { isRepositoryTop } from '../../support/repository.js';
import { type ClientInScope, clientSetups } from '../analysis/client-setups.js';
import { hookctl } from '../commands.js';
import { defineRule, type RuleContext, type RuleFinding } from '../rule.js';

function keyWithoutEffect({ config }: ClientInScope, { plan, scope, disk }: RuleContext): RuleFinding[] {
  if (!plan || !asksForSubfolders(plan.baseline, config.id)) return [];
  const place = plan.baseline.locate(['clients', config.id, 'subfolders']);
  const { subfolders } = RUNTIMES[config.id];
  // The file may belong to another checkout, and change although this baseline does not.
  if (subfolders) disk.stat(subfolders.entriesFile(scope.root));
  const problem = subfolderProblem(plan);
  if (problem) return [{ severity: 'warning', ...problem, ...place }];
  if (subfolders?.hasEntries(scope.root)) return [];
  return [
    {
      // That is normal in a fresh clone, as under CI.
      severity: readChains(scope) ? 'warning' : 'info',
      message: `"subfolders" is not applied on this machine, so a launch from a subfolder runs none of the project's hooks.`,
      fix: `Run ${hookctl(scope, 'apply')}.`,
      ...place,
    },
  ];
}

function fromHere({ config, diagnostics, setup }: ClientInScope, { scope, plan }: RuleContext): RuleFinding[] {
  const { root } = scope;
  const here = realPath(workingFolder());
  if (here === root || !isInside(root, here) || !diagnostics.needsProjectRoot?.(setup)) return [];
  const { subfolders } = RUNTIMES[config.id];
  const isAsked = plan && asksForSubfolders(plan.baseline, config.id);
  if (isAsked && subfolders?.hasEntries(root)) {
    if (subfolderProblem(plan)) return [];
    return [
      {
        severity: 'info',
        message: `Started from this subfolder, ${config.title} runs the baseline's chains, but loads neither the project's other settings nor the repair plugin.`,
        fix: `For those, start it in ${root}.`,
      },
    ];
  }
  const noRepair = setup.governed ? ', and the repair plugin will not load' : '';
  const withRun = setup.governed ? `, or with ${hookctl(scope, 'run --', config.program)}` : '';
  const withKey =
    setup.governed && subfolders && !isAsked && isRepositoryTop(root)
      ? ` Or set "subfolders: true" under "clients.${config.id}".`
      : '';
  return [
    {
      severity: 'info',
      message: `Started from this subfolder, ${config.title} loads none of the project's hooks${noRepair}.`,
      fix: `Start it in ${root}${withRun}.${withKey}`,
    },
  ];
}

export const subfolderLaunch = defineRule({
  id: 'subfolder-launch',
  // A client started in this folder would not load the project's hooks or settings, or
  // [`subfolders`](teams.md#monorepos) does not hold.
  description: "A client started in a subfolder would not load the project's hooks or settings",
  onThisMachine: true,
  check: (context) =>
    // A session that starts in a subfolder is told at each start.
    context.scope.kind === 'user' || (context.atSessionStart && variable(LAUNCH_VARIABLE))
      ? []
      : clientSetups(context).flatMap((client) => [...keyWithoutEffect(client, context), ...fromHere(client, context)]),
});
