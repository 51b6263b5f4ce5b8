import { editBaseline } from '../../../baseline/edit.js';
import { CLIENTS, KNOWN_EVENTS } from '../../../clients/index.js';
import { withGuests } from '../../../clients/runtimes.js';
import { emptyTally, type PastSession } from '../../../history/past-sessions.js';
import { allSteps, type Scope, type Step } from '../../../model/plan.js';
import { loadPlan } from '../../../plan/compile.js';
import { loadLayerPlan } from '../../../plan/layer-plan.js';
import { UserError } from '../../../support/errors.js';
import { statOf } from '../../../support/files.js';
import { type JsonObject, valueAt, withValues } from '../../../support/json.js';
import { count, someOf } from '../../../support/text.js';
import { clientsOf, type HookSet } from '../../../testing/hook-set.js';
import { REPLAYED_EVENTS, Replay } from '../../../testing/replay.js';
import { type Stage, withStage } from '../../../testing/stage.js';
import { EXIT, say } from '../../output.js';
import { Progress } from '../../progress.js';
import { sayIfUsers, scopeFor } from '../../scope.js';
import { exitOnSignals } from '../../signals.js';
import type { TestOptions } from './command.js';
import { findHook, unknownTarget, usersPlan, type View, viewOf } from './find-hooks.js';
import { jsonReport, textReport } from './replay-report.js';
import { sayUnread, sessionsNamed } from './sessions.js';

/** A hook that is named counts as enabled, so that a rule can be tried before it is turned on. */
async function hooksFor(id: string | undefined, view: View): Promise<HookSet> {
  if (id === undefined) return view.plan ?? view.layer ?? usersPlan(view) ?? loadPlan(view.context.scope);
  const found = await findHook(id, view);
  if (!found && KNOWN_EVENTS.includes(id))
    throw new UserError(`--replay takes the id of a hook, and ${id} is an event.`);
  if (!found) throw unknownTarget(id, view);
  const { scope, baseline } = found;
  if (!baseline || valueAt(baseline.value as JsonObject, ['hooks', id, 'enabled']) !== false) return found;
  const enable = (own: JsonObject) => withValues(own, [[['hooks', id, 'enabled'], true]]);
  if (found === view.layer) return loadLayerPlan({ file: baseline.file, root: scope.root }, enable({}));
  return loadPlan(scope, {
    draft: editBaseline({ file: baseline.file, text: baseline.layers.at(-1)?.text ?? '' }, enable),
  });
}

const isRule = ({ action }: Step) => action.kind === 'builtin' && ['gate', 'workflow'].includes(action.name);

/** Which hooks to replay. Scripts do real work, so one runs only when it is named. */
function chooseHooks({ chains }: HookSet, id: string | undefined): (step: Step) => boolean {
  const all = allSteps(chains);
  const steps = all.filter(({ event }) => REPLAYED_EVENTS.includes(event)).map(({ step }) => step);
  if (id === undefined) {
    const scripts = [
      ...new Set(all.flatMap(({ event, step }) => (event === 'PreToolUse' && 'scripts' in step.action ? step.id : []))),
    ];
    if (!steps.some(isRule)) say('The baseline has no gate or workflow to replay.');
    if (scripts.length > 0) say(`Left out, since a script runs only when it is named: ${someOf(scripts, 8)}.`);
    return isRule;
  }
  const takes = (step: Step) => step.id === id && step.action.kind !== 'client';
  if (!steps.some(takes))
    throw new UserError(
      `"${id}" cannot be replayed. That takes a script or built-in on ${REPLAYED_EVENTS.join(', ')}.`,
    );
  if (steps.some((step) => takes(step) && step.standalone?.if))
    say(`"${id}" is given every call that it matches, whatever its "if" says.`);
  return takes;
}

function chooseSessions(hooks: HookSet, site: Scope, { client, session: named }: TestOptions): PastSession[] {
  const callers = withGuests(clientsOf(hooks), hooks.scope);
  if (client && !callers.includes(client)) {
    const { title } = CLIENTS[client];
    throw new UserError(
      hooks.baseline
        ? `The baseline does not govern ${title}. Add it under "clients".`
        : `${title} does not run that hook.`,
    );
  }
  const sessions = sessionsNamed(site, client ? [client] : callers, named);
  if (named !== undefined && sessions.length === 0)
    throw new UserError(`No transcript of a session "${named}" was found for this ${site.kind}.`);
  return sessions;
}

export async function runReplay(id: string | undefined, options: TestOptions): Promise<number> {
  const scope = await scopeFor(options);
  const view = await viewOf(scope);
  const hooks = await hooksFor(id, view);
  sayIfUsers(hooks.scope, scope);
  const takes = chooseHooks(hooks, id);
  // A session that is named may be another project's, where the user's baseline holds too.
  const site = options.session || hooks.scope.kind === 'project' ? hooks.scope : scope;
  const sessions = chooseSessions(hooks, site, options);
  const bytes = sessions.flatMap(({ files }) => files).reduce((sum, file) => sum + (statOf(file)?.size ?? 0), 0);
  const progress = new Progress(`Replaying ${count(sessions.length, 'session')}`);
  const report = options.json ? jsonReport() : textReport();
  const tally = emptyTally();
  const failures = new Map<string, { times: number; error: string }>();

  const play = async (stage: Stage) => {
    const replay = new Replay(stage, takes, tally, {
      onProgress: () => progress.update(tally.bytes, bytes),
      onDecision(decided) {
        progress.clear();
        report.add(decided);
      },
      onFailure(hook, error) {
        const earlier = failures.get(hook) ?? { times: 0, error };
        failures.set(hook, { ...earlier, times: earlier.times + 1 });
      },
    });
    for (const session of sessions) await replay.play(session);
    return replay.calls;
  };
  const calls = await withStage(hooks, exitOnSignals(), play, site);
  progress.clear();
  report.end({ replayed: calls, sessions: sessions.length, damaged: tally.damaged });
  if (sessions.length === 0)
    say(
      `No transcript of ${clientsOf(hooks)
        .map((client) => CLIENTS[client].title)
        .join(' or ')} was found for this ${site.kind}.`,
    );
  sayUnread(tally);
  for (const [hook, { times, error }] of failures)
    say(`"${hook}" failed ${count(times, 'time')}, at first because ${error}.`);
  return failures.size > 0 ? EXIT.found : EXIT.fine;
}
