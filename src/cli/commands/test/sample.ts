import { findBaseline } from '../../../baseline/find.js';
import { CLIENTS, DEFAULT_CLIENT, KNOWN_EVENTS } from '../../../clients/index.js';
import { CLIENT_IDS, type ClientId } from '../../../model/clients.js';
import { asEvent } from '../../../model/events.js';
import type { PlacedStep, Scope } from '../../../model/plan.js';
import { textField } from '../../../model/verdict.js';
import { loadPlan } from '../../../plan/compile.js';
import { projectsAbove } from '../../../plan/subfolders.js';
import { chooseSession, sessionAtHand } from '../../../session/open-session.js';
import { userScope } from '../../../store/scope.js';
import { isLive, listSessions, readSession, scopeOfSession } from '../../../store/sessions.js';
import { UserError } from '../../../support/errors.js';
import { groupBy } from '../../../support/json.js';
import { foundOf } from '../../../testing/found-step.js';
import type { HookSet } from '../../../testing/hook-set.js';
import { readPayload } from '../../../testing/payload.js';
import { runTests, type TestRequest, type TestRun } from '../../../testing/test-run.js';
import { EXIT, print, printJson, say } from '../../output.js';
import { bothScopes, sayIfUsers, scopeFor } from '../../scope.js';
import { exitOnSignals } from '../../signals.js';
import type { TestOptions } from './command.js';
import { findEvent, findHook, stepsNamed, unknownTarget, type View, viewOf } from './find-hooks.js';
import { findLastCalls, type LastCalls } from './last.js';
import { describeOthers, otherData, otherHooks } from './others.js';
import { describeTestRun, isFaulty, testRunData } from './report.js';
import { sessionsNamed } from './sessions.js';

/** The hooks of one set that the command names. */
interface Named {
  hooks: HookSet;
  steps: PlacedStep[];
}

const isBuiltin = ({ step }: PlacedStep) => step.action.kind === 'builtin';

/** A session that hookctl has no record of is found by its transcript. */
function namedSession(site: Scope, named: string): NonNullable<TestRequest['session']>['record'] {
  const [past] = scopeOfSession(site, named) ? [] : sessionsNamed(site, CLIENT_IDS, named);
  return past ? { id: past.id, client: past.client, transcript: past.files[0] } : chooseSession(site, named);
}

/**
 * Built-ins answer from a session's state. A script is told a real session's id only on request,
 * since it may delete that session's files.
 */
function sessionFor(
  { scope }: HookSet,
  site: Scope,
  steps: readonly PlacedStep[],
  named: string | undefined,
  last: LastCalls | undefined,
): TestRequest['session'] {
  const byName = Boolean(named) || steps.every(isBuiltin);
  const [call] = last?.calls.values() ?? [];
  if (call) return named || steps.some(isBuiltin) ? { record: call.session, byName } : undefined;
  if (named) return { record: namedSession(site, named), byName };
  const isUnderWay = steps.some(isBuiltin) && listSessions(scope).some(isLive);
  return isUnderWay ? { record: chooseSession(scope, undefined, sessionAtHand(site)), byName } : undefined;
}

/** Those of the hooks that run on this client, if one is given, and on the event that `--on` or the payload names. */
function narrow(
  target: string,
  named: readonly Named[],
  client: ClientId | undefined,
  options: TestOptions,
  sent: string | undefined,
): Named[] {
  const isWanted = ({ client: own, event }: PlacedStep) =>
    own === (client ?? own) &&
    (options.on ? event === options.on : !sent || [event, CLIENTS[own].events[event]].includes(sent));
  const wanted = named
    .map(({ hooks, steps }) => ({ hooks, steps: steps.filter(isWanted) }))
    .filter(({ steps }) => steps.length > 0);
  if (wanted.length > 0) return wanted;
  const places = new Set(named.flatMap(({ steps }) => steps).map(({ client: own, event }) => `${event} (${own})`));
  throw new UserError(
    `"${target}" does not run on ${[options.on ?? sent, options.client].filter(Boolean).join(' of ')}. The hook runs on ${[...places].join(', ')}.`,
  );
}

const stepsOf = (named: readonly Named[]) => named.flatMap(({ steps }) => steps);

/** The user's hooks run in every project, so other projects are searched if this one has no matching call. */
function scopesToSearch(site: Scope, named: readonly Named[]): Scope[] {
  const areUsers = named.every(({ hooks, steps }) =>
    steps.every(({ step }) => (foundOf(step)?.hook.scope ?? hooks.scope.kind) === 'user'),
  );
  return areUsers && site.kind === 'project' ? [site, userScope()] : [site];
}

/** Empty when none of the sets has a hook under this name. */
async function runNamed(
  target: string,
  sets: readonly HookSet[],
  site: Scope,
  options: TestOptions,
): Promise<TestRun[]> {
  const payload = options.payload === undefined ? undefined : readPayload(options.payload);
  const named = sets
    .map((hooks) => ({ hooks, steps: stepsNamed(target, hooks) }))
    .filter(({ steps }) => steps.length > 0);
  const [first] = named;
  if (!first) return [];
  const sent = payload && textField(payload, 'hook_event_name');
  const candidates = narrow(target, named, options.client, options, sent);
  const last = options.last && findLastCalls(scopesToSearch(site, candidates), stepsOf(candidates), options);
  const session = sessionFor(first.hooks, site, stepsOf(named), options.session, last);
  const clients = stepsOf(candidates).map(({ client }) => client);
  const client = last?.client ?? clients.find((id) => id === session?.record.client) ?? clients[0] ?? DEFAULT_CLIENT;
  const wanted = narrow(target, candidates, client, options, sent);

  if (session && !options.json && readSession(first.hooks.scope, session.record.id))
    say(`Starting from a copy of the state of session ${session.record.id}.`);
  const request = { client, payload, settings: options.set ?? [], session, signal: exitOnSignals() };
  const runs: TestRun[] = [];
  for (const { hooks, steps } of wanted) {
    const rounds = [...groupBy(steps, ({ event }) => event)]
      .filter(([event]) => !last || last.calls.has(event))
      .map(([event, placed]) => ({
        event,
        steps: placed.map(({ step }) => step),
        // Both baselines get the same call.
        peers: stepsOf(wanted).flatMap((each) => (each.event === event ? each.step : [])),
        last: last?.calls.get(event),
      }));
    const subject = options.match ?? runs.find(({ event }) => event === target)?.subject;
    const own = hooks.scope.kind === 'project' ? hooks.scope : site;
    runs.push(...(await runTests({ ...request, hooks, site: own, rounds, subject })));
  }
  return runs;
}

/** What `--all` runs: both baselines and, for an event, those of the projects around this one. */
async function allBaselines(target: string, { context, plan, layer }: View, options: TestOptions): Promise<HookSet[]> {
  const own = (await bothScopes(options)).filter(findBaseline).map((each) => loadPlan(each));
  const plans = layer && !plan ? [layer, ...own] : own;
  const client = options.client ?? plans[0]?.clients[0] ?? DEFAULT_CLIENT;
  const above = KNOWN_EVENTS.includes(target) ? projectsAbove(context.scope, client) : [];
  return [...plans, ...above.filter(findBaseline).map((each) => loadPlan(each))];
}

async function setsFor(target: string, view: View, options: TestOptions): Promise<HookSet[]> {
  const all = options.all ? await allBaselines(target, view, options) : [];
  if (options.all && (KNOWN_EVENTS.includes(target) || all.some((set) => stepsNamed(target, set).length > 0)))
    return all;
  const found = (await findHook(target, view)) ?? findEvent(target, view);
  if (found) sayIfUsers(found.scope, view.context.scope);
  return found ? [found] : [];
}

function nothingRan(runs: readonly TestRun[]): UserError {
  return new UserError(
    runs.flatMap(({ skipped }) => skipped).every(({ action }) => action.kind === 'client')
      ? 'No hook ran. hookctl can start only a command, and only one that is not for PowerShell.'
      : 'No hook ran. Name what its matcher takes with --match, or give a --payload.',
  );
}

export async function runSample(target: string, options: TestOptions): Promise<number> {
  const scope = await scopeFor(options);
  const view = await viewOf(scope);
  const runs = await runNamed(target, await setsFor(target, view, options), scope, options);
  const event = asEvent(target);
  const occurrence = runs[0] ?? { client: options.client ?? DEFAULT_CLIENT, event, subject: options.match };
  const showsOthers = options.all && KNOWN_EVENTS.includes(target);
  const { others, isPartial } = showsOthers ? await otherHooks(scope, occurrence) : { others: [], isPartial: false };
  if (runs.length === 0 && others.length === 0) throw unknownTarget(target, view);

  const reports = runs.map((run) => describeTestRun(run, Boolean(options.all)));
  if (options.json) printJson({ trials: runs.map(testRunData), ...(options.all && { others: others.map(otherData) }) });
  else print([...reports, ...(others.length > 0 ? [describeOthers(others, event)] : [])].join('\n\n'));
  const results = runs.flatMap((run) => run.results);
  if (results.length === 0 && others.length === 0) throw nothingRan(runs);
  if (isPartial) return EXIT.couldNotRun;
  return results.some(isFaulty) ? EXIT.found : EXIT.fine;
}
