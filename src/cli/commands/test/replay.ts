import { editBaseline } from '../../../baseline/edit.js';
import { CLIENTS } from '../../../clients/index.js';
import { withGuests } from '../../../clients/runtimes.js';
import { emptyTally, type PastSession, pastSessions, type ReadingTally } from '../../../history/past-sessions.js';
import { allSteps, type Scope, type Step } from '../../../model/plan.js';
import { loadPlan, type Plan } from '../../../plan/compile.js';
import { UserError } from '../../../support/errors.js';
import { statOf } from '../../../support/files.js';
import { type JsonObject, withValues } from '../../../support/json.js';
import { count, someOf } from '../../../support/text.js';
import { REPLAYED_EVENTS, Replay } from '../../../testing/replay.js';
import { withStage } from '../../../testing/stage.js';
import { EXIT, say } from '../../output.js';
import { Progress } from '../../progress.js';
import { scopeFor } from '../../scope.js';
import { oneSession } from '../../session-id.js';
import { exitOnSignals } from '../../signals.js';
import type { TestOptions } from './command.js';
import { jsonReport, textReport } from './replay-report.js';
import { unknownTarget } from './unknown-target.js';

/** A hook that is named counts as enabled, so that a rule can be tried before it is turned on. */
function planWith(scope: Scope, id: string | undefined): Plan {
  const plan = loadPlan(scope);
  if (id === undefined || plan.hooks.find((hook) => hook.id === id)?.spec.enabled !== false) return plan;
  const { file, layers } = plan.baseline;
  const enable = (own: JsonObject) => withValues(own, [[['hooks', id, 'enabled'], true]]);
  return loadPlan(scope, { draft: editBaseline({ file, text: layers.at(-1)?.text ?? '' }, enable) });
}

const isRule = ({ action }: Step) => action.kind === 'builtin' && ['gate', 'workflow'].includes(action.name);

/** Which hooks to replay. Scripts do real work, so one runs only when it is named. */
function chooseHooks(plan: Plan, id: string | undefined): (step: Step) => boolean {
  const all = allSteps(plan.chains);
  const steps = all.filter(({ event }) => REPLAYED_EVENTS.includes(event)).map(({ step }) => step);
  if (id === undefined) {
    const scripts = [
      ...new Set(all.flatMap(({ event, step }) => (event === 'PreToolUse' && 'scripts' in step.action ? step.id : []))),
    ];
    if (!steps.some(isRule)) say('The baseline has no gate or workflow to replay.');
    if (scripts.length > 0) say(`Left out, since a script runs only when it is named: ${someOf(scripts, 8)}.`);
    return isRule;
  }
  if (all.some(({ event }) => event === id))
    throw new UserError(`--replay takes the id of a hook, and ${id} is an event.`);
  if (!all.some(({ step }) => step.id === id)) throw unknownTarget(id, [plan]);
  const takes = (step: Step) => step.id === id && step.action.kind !== 'client';
  if (!steps.some(takes))
    throw new UserError(
      `"${id}" cannot be replayed. That takes a script or built-in on ${REPLAYED_EVENTS.join(', ')}.`,
    );
  if (steps.some((step) => takes(step) && step.standalone?.if))
    say(`"${id}" is given every call that it matches, whatever its "if" says.`);
  return takes;
}

function chooseSessions({ scope, clients }: Plan, { client, session: named }: TestOptions): PastSession[] {
  const callers = withGuests(clients, scope);
  if (client && !callers.includes(client))
    throw new UserError(`The baseline does not govern ${CLIENTS[client].title}. Add it under "clients".`);
  const sessions = pastSessions(scope, client ? [client] : callers);
  if (named === undefined) return sessions;
  const id = oneSession(
    named,
    sessions.map((session) => session.id),
  );
  if (id === undefined) throw new UserError(`No transcript of a session "${named}" was found for this ${scope.kind}.`);
  return sessions.filter((session) => session.id === id);
}

function sayGaps(
  { damaged, unreadable }: ReadingTally,
  failures: ReadonlyMap<string, { times: number; error: string }>,
) {
  if (damaged > 0) say(`Skipped ${count(damaged, 'damaged line')}.`);
  for (const cause of unreadable) say(`Could not read ${cause}`);
  for (const [hook, { times, error }] of failures)
    say(`"${hook}" failed ${count(times, 'time')}, at first because ${error}.`);
}

export async function runReplay(id: string | undefined, options: TestOptions): Promise<number> {
  const plan = planWith(await scopeFor(options), id);
  const takes = chooseHooks(plan, id);
  const sessions = chooseSessions(plan, options);
  const bytes = sessions.flatMap(({ files }) => files).reduce((sum, file) => sum + (statOf(file)?.size ?? 0), 0);
  const progress = new Progress(`Replaying ${count(sessions.length, 'session')}`);
  const report = options.json ? jsonReport() : textReport();
  const tally = emptyTally();
  const failures = new Map<string, { times: number; error: string }>();

  const calls = await withStage(plan, exitOnSignals(), async (stage) => {
    const replay = new Replay(stage, takes, tally, {
      onProgress: () => progress.update(tally.bytes, bytes),
      onObjection(objection) {
        progress.clear();
        report.add(objection);
      },
      onFailure(hook, error) {
        const earlier = failures.get(hook) ?? { times: 0, error };
        failures.set(hook, { ...earlier, times: earlier.times + 1 });
      },
    });
    for (const session of sessions) await replay.play(session);
    return replay.calls;
  });
  progress.clear();
  report.end({ replayed: calls, sessions: sessions.length, damaged: tally.damaged });
  if (sessions.length === 0)
    say(
      `No transcript of ${plan.clients.map((client) => CLIENTS[client].title).join(' or ')} was found for this ${plan.scope.kind}.`,
    );
  sayGaps(tally, failures);
  return failures.size > 0 ? EXIT.found : EXIT.fine;
}
