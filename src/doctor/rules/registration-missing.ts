import { CLIENTS } from '../../clients/index.js';
import { allSteps } from '../../model/plan.js';
import type { Plan } from '../../plan/compile.js';
import { commandFor } from '../../store/scope.js';
import { displayPath } from '../../support/paths.js';
import { someOf } from '../../support/text.js';
import type { Drift } from '../../sync/compare/drift.js';
import { clientSetups } from '../analysis/client-setups.js';
import type { Disk } from '../disk.js';
import { defineRule, type RuleFinding } from '../rule.js';

type Lapse = Omit<RuleFinding, 'fix' | 'file'> | undefined;

/** The `run` script, or a client's repair plugin. */
function inGeneratedFile({ desired, changes: [change] }: Drift, { scope }: Plan): Lapse {
  if (desired.kind !== 'own' || !desired.text || !change) return undefined;
  const client = desired.client && CLIENTS[desired.client];
  const state = change.kind === 'missing' ? 'is missing' : 'is not as hookctl would write it';
  const cost = client
    ? `${client.title} may not repair its settings`
    : 'no hook of the baseline can be relied on to run';
  return {
    severity: client ? 'warning' : 'error',
    message: `${displayPath(desired.path, scope.root)} ${state}, so ${cost}.`,
  };
}

function inHookFile({ desired, changes }: Drift, { scope, chains }: Plan, disk: Disk): Lapse {
  if (desired.kind !== 'data' || !desired.client || !desired.entries?.length) return undefined;
  const client = CLIENTS[desired.client];
  const isLost = changes.some(({ target }) => target.type === 'file');
  const events = isLost
    ? desired.entries.map(({ event }) => event)
    : changes.flatMap(({ target, kind }) => (target.type === 'entries' && kind !== 'extra' ? target.event : []));
  if (events.length === 0) return undefined;
  const affected = allSteps(chains).filter(
    (placed) => placed.client === client.id && events.includes(client.events[placed.event] ?? placed.event),
  );
  const ids = [...new Set(affected.map(({ step }) => step.id))];
  const quoted = ids.map((id) => `"${id}"`);
  const cost = ids.length > 0 ? `${someOf(quoted, 5)} may not run` : 'settings are not kept in step';
  return {
    severity: 'error',
    message: `${displayPath(desired.path, scope.root)} does not call hookctl on ${someOf([...new Set(events)], 5)} as the baseline asks, so ${cost}.`,
    line: disk.load(desired).line(['hooks', events[0] ?? '']),
    hook: ids.length === 1 ? ids[0] : undefined,
  };
}

export const registrationMissing = defineRule({
  id: 'registration-missing',
  description: 'The client does not call hookctl as the baseline asks',
  async check(context) {
    const { plan, disk } = context;
    if (!plan) return [];
    for (const { path } of plan.files) disk.watched.add(path);
    // A project without a baseline does not pay for loading this.
    const { inspect } = await import('../../sync/compare/inspect.js');
    const drifts = await inspect(plan);
    const lapses = drifts.flatMap((drift) => {
      const lapse = inGeneratedFile(drift, plan) ?? inHookFile(drift, plan, disk);
      if (!lapse) return [];
      return { ...lapse, fix: `Run \`${commandFor(plan.scope, 'apply')}\`.`, file: drift.desired.path };
    });
    const stranded = clientSetups(context).flatMap(
      ({ diagnostics, setup }) => diagnostics.strandedEntries?.(setup) ?? [],
    );
    return [...lapses, ...stranded];
  },
});
