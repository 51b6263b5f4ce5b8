import { CLIENTS } from '../../clients/index.js';
import { allSteps } from '../../model/plan.js';
import type { Plan } from '../../plan/compile.js';
import { readChains } from '../../store/plan.js';
import { commandFor } from '../../store/scope.js';
import { describeError, UserError } from '../../support/errors.js';
import { sameValue } from '../../support/json.js';
import { displayPath } from '../../support/paths.js';
import { someOf } from '../../support/text.js';
import type { Drift } from '../../sync/compare/drift.js';
import type { DoctorContext } from '../context.js';
import type { Finding } from '../finding.js';

// Whether the baseline compiles, and whether the live files carry it out.

export function brokenBaselines({ broken }: DoctorContext): Finding[] {
  return broken.map(({ scope, error }) => {
    const place = error instanceof UserError ? error.place : undefined;
    const meanwhile = readChains(scope) ? 'The last good one stays in force.' : 'None of its hooks is running.';
    return {
      id: 'baseline-broken',
      severity: 'error',
      message: `The ${scope.kind} baseline is broken: ${error instanceof UserError ? error.reason : describeError(error)} ${meanwhile}`,
      fix: `Mend it, then run \`${commandFor(scope, 'apply')}\`.`,
      file: place?.file,
      line: place?.line,
    };
  });
}

function unregistered({ desired, changes }: Drift, plan: Plan, { disk }: DoctorContext): Finding[] {
  const { scope } = plan;
  const client = desired.client && CLIENTS[desired.client];
  const file = displayPath(desired.path, scope.root);
  const common = {
    id: 'registration-missing',
    fix: `Run \`${commandFor(scope, 'apply')}\`.`,
    file: desired.path,
  } as const;
  if (desired.kind === 'own' && desired.text && changes.length > 0) {
    const cost = client
      ? `${client.title} may not repair its settings`
      : 'no hook of the baseline can be relied on to run';
    const state = changes[0]?.kind === 'missing' ? 'is missing' : 'is not as hookctl would write it';
    return [{ ...common, severity: client ? 'warning' : 'error', message: `${file} ${state}, so ${cost}.` }];
  }
  if (desired.kind !== 'data' || !client || !desired.entries?.length) return [];
  const isLost = changes.some(({ target }) => target.type === 'file');
  const events = isLost
    ? desired.entries.map(({ event }) => event)
    : changes.flatMap(({ target, kind }) => (target.type === 'entries' && kind !== 'extra' ? target.event : []));
  if (events.length === 0) return [];
  const ids = allSteps(plan.chains).flatMap((placed) =>
    placed.client === client.id && events.includes(client.events[placed.event] ?? placed.event) ? placed.step.id : [],
  );
  const [first, ...others] = new Set(ids);
  const lost = first
    ? `${someOf(
        [...new Set(ids)].map((id) => `"${id}"`),
        5,
      )} may not run`
    : 'settings are not kept in step';
  return [
    {
      ...common,
      severity: 'error',
      message: `${file} does not call hookctl on ${someOf([...new Set(events)], 5)} as the baseline asks, so ${lost}.`,
      line: disk.load(desired).line(['hooks', events[0] ?? '']),
      hook: others.length === 0 ? first : undefined,
    },
  ];
}

export async function missingRegistrations(context: DoctorContext): Promise<Finding[]> {
  const { plan, disk } = context;
  if (!plan) return [];
  for (const { path } of plan.files) disk.watched.add(path);
  const { inspect } = await import('../../sync/compare/inspect.js');
  return (await inspect(plan)).flatMap((drift) => unregistered(drift, plan, context));
}

export function unappliedBaseline({ plan, scope }: DoctorContext): Finding[] {
  const applied = readChains(scope);
  if (!plan || sameValue(applied, plan.chains)) return [];
  return [
    {
      id: 'baseline-unapplied',
      severity: 'info',
      message: applied
        ? "The baseline's hooks have changed, and running sessions still have the earlier ones."
        : 'The baseline has not been applied on this machine yet.',
      fix: `Run \`${commandFor(scope, 'apply')}\`, or start a new session.`,
      file: plan.baseline.file,
    },
  ];
}

export function clientGaps({ plan }: DoctorContext): Finding[] {
  return (plan?.gaps ?? []).map(({ client, hook, event, message }) => {
    const runs = plan?.chains[client]?.[event]?.some(({ id }) => id === hook);
    return {
      id: 'client-gap',
      severity: runs ? 'info' : 'warning',
      message: `On ${CLIENTS[client].title}, hook "${hook}": ${message}`,
      fix: 'If the hook is not meant for this client, name the others under "clients".',
      hook,
      ...plan?.baseline.locate(['hooks', hook]),
    };
  });
}
