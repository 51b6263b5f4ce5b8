import { baselineElsewhere } from '../../baseline/elsewhere.js';
import { CLIENTS } from '../../clients/index.js';
import { callsHookctl } from '../../model/registration.js';
import { readChains } from '../../store/applied.js';
import { isEjected } from '../../store/ejection.js';
import { join } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { startDispatcher, untrustedCopy } from '../analysis/self-test.js';
import { hookctl } from '../commands.js';
import type { DoctorContext } from '../context.js';
import { defineRule, type RuleContext, type RuleFinding } from '../rule.js';

function withoutBaseline({ files, plans, broken, scope: own }: DoctorContext): RuleFinding[] {
  const governed = [...plans, ...broken].map(({ scope }) => scope.kind);
  // `eject-unfinished` reports an ejected scope's entries.
  if (isEjected(own)) governed.push(own.kind);
  return files
    .filter(({ scope, plugin }) => !plugin && !governed.includes(scope))
    .filter(({ value = {}, client }) => CLIENTS[client].hookFile.read(value).some(callsHookctl))
    .map(({ path, line, client, value = {} }): RuleFinding => {
      const place = { file: path, line: line(['hooks']) };
      const elsewhere = baselineElsewhere(CLIENTS[client].hookFile.read(value));
      if (elsewhere)
        return {
          severity: 'warning',
          message: `In ${displayPath(path)}, ${elsewhere.message}`,
          fix: elsewhere.fix,
          ...place,
        };
      return {
        severity: 'error',
        message: `${displayPath(path)} calls hookctl, but there is no baseline for it, so nothing keeps its hooks in order.`,
        fix: 'Restore the baseline, or remove the entries.',
        ...place,
      };
    });
}

async function notStarting({ scope, plan, skipped }: RuleContext): Promise<RuleFinding[]> {
  if (!plan) return [];
  const run = join(scope.folder, 'run');
  const apply = `Run ${hookctl(scope, 'apply')}`;
  const copy = untrustedCopy(scope);
  if (copy) {
    const reason = `the copy in ${displayPath(copy)} is the project's code, and the baseline was never applied on this machine`;
    skipped.push({ severity: 'info', subject: 'Whether hookctl starts', reason, fix: `${apply}.`, file: run });
    return [];
  }
  const failure = await startDispatcher(plan);
  if (!failure) return [];
  return [
    {
      // Before the first apply, as in a fresh clone under CI, there is nothing to find yet.
      severity: readChains(scope) ? 'error' : 'warning',
      message: `${displayPath(run)} cannot start hookctl (${failure.cause}), so the baseline's scripts run in no order, its gates deny, and nothing is repaired.`,
      fix: `${apply}, which records where this hookctl and its Node are.${failure.fix ? ` Or ${failure.fix}.` : ''}`,
      file: run,
    },
  ];
}

export const hookctlUnreachable = defineRule({
  id: 'hookctl-unreachable',
  // The `run` script does not find hookctl or Node, or what it finds does not start, or entries call hookctl and there
  // is no baseline.
  description: 'The run script cannot find or start hookctl',
  check: async (context) => [...withoutBaseline(context), ...(context.ci ? [] : await notStarting(context))],
});
