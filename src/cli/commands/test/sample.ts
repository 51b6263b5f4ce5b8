import { CLIENTS, KNOWN_EVENTS } from '../../../clients/index.js';
import { runsInCurrentProfile } from '../../../clients/profiles.js';
import { surroundingSession } from '../../../clients/runtimes.js';
import { allSteps, type PlacedStep } from '../../../model/plan.js';
import { textField } from '../../../model/verdict.js';
import { loadPlan, type Plan } from '../../../plan/compile.js';
import { chooseSession, isLive, listSessions } from '../../../store/sessions.js';
import { UserError } from '../../../support/errors.js';
import { nearest, suggestion } from '../../../support/suggest.js';
import { readPayload } from '../../../testing/payload.js';
import { runTests, type TestRequest } from '../../../testing/test-run.js';
import { EXIT, print, printJson, say } from '../../output.js';
import { scopeFor } from '../../scope.js';
import { hintAtUserHook } from '../../user-hint.js';
import type { TestOptions } from './command.js';
import { describeTestRun, isFaulty, testRunData } from './report.js';
import { exitOnSignals } from './signals.js';

function stepsNamed(target: string, plan: Plan): PlacedStep[] {
  const steps = allSteps(plan.chains);
  const ids = [...new Set(steps.map(({ step }) => step.id))];
  const found = ids.includes(target)
    ? steps.filter(({ step }) => step.id === target)
    : steps.filter(({ step, event, client }) => event === target && runsInCurrentProfile(step, client));
  if (found.length > 0) return found;
  if (plan.hooks.some(({ id, spec }) => id === target && spec.enabled === false))
    throw new UserError(`"${target}" has "enabled: false". Remove that line to test it.`);
  const atUser = hintAtUserHook(plan.scope, target);
  if (KNOWN_EVENTS.includes(target))
    throw new UserError(`No hook of the baseline runs on ${target}. ${atUser ?? ''}`.trim());
  const hint = atUser ?? suggestion(target, nearest(target, KNOWN_EVENTS) ? [...ids, ...KNOWN_EVENTS] : ids);
  throw new UserError(`"${target}" is neither a hook of the baseline nor an event. ${hint}`);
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

export async function runSample(target: string, options: TestOptions): Promise<number> {
  const plan = loadPlan(await scopeFor(options));
  const payload = options.payload === undefined ? undefined : readPayload(options.payload);
  const named = stepsNamed(target, plan);
  const session = sessionFor(plan, named, options.session);
  const clients = named.map(({ client }) => client);
  const client = options.client ?? clients.find((id) => id === session?.record.client) ?? clients[0];
  const sent = payload && textField(payload, 'hook_event_name');
  const steps = named.filter(
    ({ client: own, event }) =>
      own === client &&
      (options.on ? event === options.on : !sent || [event, CLIENTS[own].events[event]].includes(sent)),
  );
  if (!client || steps.length === 0) {
    const places = [...new Set(named.map(({ client: own, event }) => `${event} (${own})`))].join(', ');
    throw new UserError(
      `"${target}" does not run on ${[options.on ?? sent, options.client].filter(Boolean).join(' of ')}. It runs on ${places}.`,
    );
  }

  const rounds = [...new Set(steps.map(({ event }) => event))].map((event) => ({
    event,
    steps: steps.filter((placed) => placed.event === event).map(({ step }) => step),
  }));
  if (session && !options.json) say(`Starting from a copy of the state of session ${session.record.id}.`);
  const runs = await runTests({
    plan,
    client,
    rounds,
    subject: options.match,
    payload,
    settings: options.set ?? [],
    session,
    signal: exitOnSignals(),
  });
  if (options.json) printJson({ trials: runs.map(testRunData) });
  else print(runs.map(describeTestRun).join('\n\n'));
  const results = runs.flatMap((run) => run.results);
  if (results.length === 0)
    throw new UserError('No hook ran. Name what its matcher takes with --match, or give a --payload.');
  return results.some(isFaulty) ? EXIT.found : EXIT.fine;
}
