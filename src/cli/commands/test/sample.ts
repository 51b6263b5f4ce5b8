import { findBaseline } from '../../../baseline/find.js';
import { CLIENTS, DEFAULT_CLIENT, KNOWN_EVENTS } from '../../../clients/index.js';
import { runsInCurrentProfile } from '../../../clients/profiles.js';
import { surroundingSession } from '../../../clients/runtimes.js';
import type { ClientId } from '../../../model/clients.js';
import { asEvent } from '../../../model/events.js';
import { allSteps, type PlacedStep } from '../../../model/plan.js';
import { textField } from '../../../model/verdict.js';
import { loadPlan, type Plan } from '../../../plan/compile.js';
import { projectsAbove } from '../../../plan/subfolders.js';
import { chooseSession, isLive, listSessions } from '../../../store/sessions.js';
import { UserError } from '../../../support/errors.js';
import { groupBy } from '../../../support/json.js';
import { readPayload } from '../../../testing/payload.js';
import { runTests, type TestRequest, type TestRun } from '../../../testing/test-run.js';
import { EXIT, print, printJson, say } from '../../output.js';
import { bothScopes, scopeFor } from '../../scope.js';
import { exitOnSignals } from '../../signals.js';
import type { TestOptions } from './command.js';
import { describeOthers, otherData, otherHooks } from './others.js';
import { describeTestRun, isFaulty, testRunData } from './report.js';
import { unknownTarget } from './unknown-target.js';

function stepsNamed(target: string, plan: Plan): PlacedStep[] {
  const steps = allSteps(plan.chains);
  return steps.some(({ step }) => step.id === target)
    ? steps.filter(({ step }) => step.id === target)
    : steps.filter(({ step, event, client }) => event === target && runsInCurrentProfile(step, client));
}

/**
 * Built-ins answer from a session's state. A script is told a real session's id only on request,
 * since it may delete that session's files.
 */
function sessionFor({ scope }: Plan, steps: readonly PlacedStep[], named: string | undefined): TestRequest['session'] {
  const isBuiltin = ({ step }: PlacedStep) => step.action.kind === 'builtin';
  if (!named && !(steps.some(isBuiltin) && listSessions(scope).some(isLive))) return undefined;
  return {
    record: chooseSession(scope, named, surroundingSession()),
    byName: Boolean(named) || steps.every(isBuiltin),
  };
}

/** The hooks of one baseline that the command names. */
interface Named {
  plan: Plan;
  steps: PlacedStep[];
}

/** Those of the hooks that run on this client, and on the event that `--on` or the payload names. */
function narrow(
  target: string,
  named: readonly Named[],
  client: ClientId,
  options: TestOptions,
  sent: string | undefined,
): Named[] {
  const isWanted = ({ client: own, event }: PlacedStep) =>
    own === client && (options.on ? event === options.on : !sent || [event, CLIENTS[own].events[event]].includes(sent));
  const wanted = named
    .map(({ plan, steps }) => ({ plan, steps: steps.filter(isWanted) }))
    .filter(({ steps }) => steps.length > 0);
  if (wanted.length > 0) return wanted;
  const places = new Set(named.flatMap(({ steps }) => steps).map(({ client: own, event }) => `${event} (${own})`));
  throw new UserError(
    `"${target}" does not run on ${[options.on ?? sent, options.client].filter(Boolean).join(' of ')}. It runs on ${[...places].join(', ')}.`,
  );
}

/** Empty when no baseline has a hook under this name. */
async function runNamed(target: string, plans: readonly Plan[], options: TestOptions): Promise<TestRun[]> {
  const payload = options.payload === undefined ? undefined : readPayload(options.payload);
  const named = plans
    .map((plan) => ({ plan, steps: stepsNamed(target, plan) }))
    .filter(({ steps }) => steps.length > 0);
  const [first] = named;
  if (!first) return [];
  const session = sessionFor(
    first.plan,
    named.flatMap(({ steps }) => steps),
    options.session,
  );
  const clients = named.flatMap(({ steps }) => steps.map(({ client }) => client));
  const client = options.client ?? clients.find((id) => id === session?.record.client) ?? clients[0] ?? DEFAULT_CLIENT;
  const wanted = narrow(target, named, client, options, payload && textField(payload, 'hook_event_name'));

  if (session && !options.json) say(`Starting from a copy of the state of session ${session.record.id}.`);
  const request = { client, payload, settings: options.set ?? [], session, signal: exitOnSignals() };
  const runs: TestRun[] = [];
  for (const { plan, steps } of wanted) {
    const rounds = [...groupBy(steps, ({ event }) => event)].map(([event, placed]) => ({
      event,
      steps: placed.map(({ step }) => step),
      // Both baselines get the same call.
      peers: wanted.flatMap((each) => each.steps).flatMap((each) => (each.event === event ? each.step : [])),
    }));
    const subject = options.match ?? runs.find(({ event }) => event === target)?.subject;
    runs.push(...(await runTests({ ...request, plan, rounds, subject })));
  }
  return runs;
}

export async function runSample(target: string, options: TestOptions): Promise<number> {
  const scope = await scopeFor(options);
  const showsOthers = options.all && KNOWN_EVENTS.includes(target);
  const scopes = options.all ? await bothScopes(options) : [scope];
  const plans = (showsOthers ? scopes.filter(findBaseline) : scopes).map((each) => loadPlan(each));
  const above = showsOthers ? projectsAbove(scope, options.client ?? plans[0]?.clients[0] ?? DEFAULT_CLIENT) : [];
  plans.push(...above.filter(findBaseline).map((each) => loadPlan(each)));
  const runs = await runNamed(target, plans, options);
  const event = asEvent(target);
  const occurrence = runs[0] ?? { client: options.client ?? DEFAULT_CLIENT, event, subject: options.match };
  const { others, isPartial } = showsOthers ? await otherHooks(scope, occurrence) : { others: [], isPartial: false };
  if (runs.length === 0 && others.length === 0) throw unknownTarget(target, plans);

  const reports = runs.map((run) => describeTestRun(run, Boolean(options.all)));
  if (options.json) printJson({ trials: runs.map(testRunData), ...(options.all && { others: others.map(otherData) }) });
  else print([...reports, ...(others.length > 0 ? [describeOthers(others, event)] : [])].join('\n\n'));
  const results = runs.flatMap((run) => run.results);
  if (results.length === 0 && others.length === 0)
    throw new UserError('No hook ran. Name what its matcher takes with --match, or give a --payload.');
  if (isPartial) return EXIT.couldNotRun;
  return results.some(isFaulty) ? EXIT.found : EXIT.fine;
}
