import { CLIENTS } from '../../clients/index.js';
import type { ColdCause } from '../../model/resident.js';
import type { Plan } from '../../plan/compile.js';
import { residentClients } from '../../plan/run-files.js';
import { startFailureFile } from '../../store/resident.js';
import { groupBy } from '../../support/json.js';
import { isWindows } from '../../support/system.js';
import { count } from '../../support/text.js';
import { defineRule, type RuleFinding } from '../rule.js';

/** With fewer calls, the cold ones may just be those that came before the resident was ready. */
const ENOUGH_CALLS = 20;

const CAUSES: Record<ColdCause, string> = {
  absent: 'no resident was running',
  busy: 'it was busy',
  died: 'it had died or was stuck',
  stale: 'it was being replaced',
  repair: 'the baseline or the settings had changed',
  large: 'the reply was long, or had debug output',
  failed: 'it had failed with an error',
};

function describeUse(plan: Plan, calls: readonly (ColdCause | 'resident')[]): RuleFinding {
  const failure = startFailureFile(plan.scope).peek();
  if (failure)
    return {
      severity: 'warning',
      message: `The resident dispatcher could not start: ${failure.why.replace(/\.$/, '')}. The hooks still run, each event in a new process.`,
      fix: 'It needs mkfifo, and a state folder on a file system that has FIFOs. Or remove "resident".',
    };
  if (calls.length === 0)
    return {
      severity: 'info',
      message: 'The resident dispatcher is turned on, and has had no call yet.',
      fix: 'It starts with the next session.',
    };
  const cold = calls.filter((who) => who !== 'resident');
  const causes = [...groupBy(cold, (cause) => cause)].map(
    ([cause, { length }]) => `${length} because ${CAUSES[cause]}`,
  );
  const isUsed = cold.length < calls.length;
  const isMostlyCold = calls.length >= ENOUGH_CALLS && cold.length > calls.length / 2;
  return {
    severity: isMostlyCold ? 'warning' : 'info',
    message: `The resident dispatcher is ${isUsed ? 'in use' : 'not in use'}. Of the last ${count(calls.length, 'call')}, ${cold.length} went cold${causes.length > 0 ? `: ${causes.join(', ')}` : ''}.`,
    fix: isMostlyCold
      ? 'A cold call is slower, and gets the same answer. If this continues, remove "resident".'
      : 'Nothing to do. A cold call is slower, and gets the same answer.',
  };
}

const NOTHING_TO_DO = 'Nothing to do. Each event there starts a new process.';

export const residentUse = defineRule({
  id: 'resident-use',
  // This says whether the [resident dispatcher](performance.md#the-resident-dispatcher) is in use, how many calls went
  // cold, or why it cannot start.
  description: 'Whether the resident dispatcher answers the calls',
  check({ plan, evidence }) {
    if (!plan?.baseline.value.resident) return [];
    const { baseline, clients } = plan;
    const { file, line } = baseline.locate(['resident']);
    if (isWindows)
      return [{ severity: 'info', message: '"resident" has no effect on Windows.', fix: NOTHING_TO_DO, file, line }];
    const without = clients
      .filter((client) => !residentClients({ baseline, clients }).includes(client))
      .map((client) => CLIENTS[client].title);
    const gap: RuleFinding = {
      severity: 'info',
      message: `"resident" has no effect on ${without.join(' and ')}, where a hook is not told which process the client is.`,
      fix: NOTHING_TO_DO,
    };
    return [
      ...(without.length < clients.length ? [describeUse(plan, evidence.summary.residentCalls ?? [])] : []),
      ...(without.length > 0 ? [gap] : []),
    ].map((finding) => ({ ...finding, file, line }));
  },
});
