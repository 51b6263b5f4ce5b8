import { recordCounts } from '../evidence/counts.js';
import type { Plan } from '../plan/compile.js';
import { toCache } from '../records/tallies.js';
import { readContext } from './context.js';
import type { Finding } from './finding.js';
import { saveAges } from './records/entry-ages.js';
import { isEverywhere } from './records/past-sessions.js';
import { slowRuns } from './records/slow-runs.js';
import { unheardRuns } from './records/unheard-runs.js';
import { unmatchedCalls } from './records/unmatched.js';
import { defineRule } from './rule.js';
import { entryDiscarded } from './rules/entry-discarded.js';
import { hookAppeared } from './rules/hook-appeared.js';
import { hookFailing } from './rules/hook-failing.js';
import { neverRan } from './rules/never-ran.js';
import { notChecked } from './rules/not-checked.js';
import { orderUnenforced } from './rules/order-unenforced.js';
import { outputMissing } from './rules/output-missing.js';
import { pathUnexpanded } from './rules/path-unexpanded.js';
import { pathUnquoted } from './rules/path-unquoted.js';
import { pinOverridden } from './rules/pin-overridden.js';
import { pluginMissing } from './rules/plugin-missing.js';
import { pluginNotOff } from './rules/plugin-not-off.js';
import { registrationMissing } from './rules/registration-missing.js';
import { replyMalformed } from './rules/reply-malformed.js';
import { scriptMissing } from './rules/script-missing.js';
import { scriptNotExecutable } from './rules/script-not-executable.js';
import { subfolderLaunch } from './rules/subfolder-launch.js';
import { unregisteredScript } from './rules/unregistered-script.js';
import { vendorEdited } from './rules/vendor-edited.js';
import { runRules } from './runner.js';

/** The cheap rules. They are not taken from rules/index.ts, which would put every rule into a session's bundle. */
const START_RULES = [
  vendorEdited,
  registrationMissing,
  entryDiscarded,
  subfolderLaunch,
  neverRan,
  hookFailing,
  replyMalformed,
  outputMissing,
  // Of these rules, only the parts that are based on past runs.
  defineRule({ id: 'reply-ignored', description: '', check: unheardRuns }),
  defineRule({ id: 'slow-chain', description: '', check: slowRuns }),
  defineRule({
    id: 'matcher-dead',
    description: '',
    check: (context) => context.hooks.flatMap((hook) => unmatchedCalls(hook, context)),
  }),
  hookAppeared,
  pinOverridden,
  pluginMissing,
  pluginNotOff,
  unregisteredScript,
  orderUnenforced,
  pathUnexpanded,
  scriptMissing,
  scriptNotExecutable,
  pathUnquoted,
  notChecked,
];

/** The start has already read the new records. This budget is for summing those of earlier sessions. */
const BUDGET_MS = 80;

/** The findings of a session start. They are cached until a `watched` path or the failure digest changes. */
export async function diagnoseAtStart(plan: Plan): Promise<{ findings: Finding[]; watched: string[] }> {
  const context = await readContext(plan.scope, plan, { budgetMs: BUDGET_MS });
  toCache(() => saveAges(context));
  const evidence = await recordCounts(plan);
  const found = await runRules(START_RULES, { ...context, evidence, atSessionStart: true });
  // If the user has a baseline too, that baseline's session start reports on the user's hooks.
  const leftToUser = context.plans.length > 1 ? context.hooks.filter((hook) => isEverywhere(hook, context)) : [];
  const findings = found.filter(
    ({ lastSeen, hook, file }) =>
      !lastSeen || !leftToUser.some((each) => each.id === hook && each.place().file === file),
  );
  // A database is counted again when it changes, so that a row added by hand is not credited to the next session.
  return { findings, watched: [...context.disk.watched, ...evidence.databases] };
}
