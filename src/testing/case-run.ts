import { setImmediate } from 'node:timers/promises';
import type { TestCase } from '../baseline/case-file.js';
import type { CaseStep } from '../baseline/case-schema.js';
import { currentChains } from '../clients/profiles.js';
import type { StepResult } from '../dispatch/step.js';
import type { ClientId } from '../model/clients.js';
import { asEvent, type EventName, isToolEvent, rulesOf } from '../model/events.js';
import { allSteps, type EventChains, type Step } from '../model/plan.js';
import { mergeVerdicts } from '../model/verdict.js';
import type { Place } from '../support/errors.js';
import { type JsonObject, mapValues } from '../support/json.js';
import { suggestion } from '../support/suggest.js';
import { stepInput } from './case-input.js';
import { judgeStep, type Mismatch, rulingOfAll, type StepOutcome } from './case-judge.js';
import { foundOf } from './found-step.js';
import type { HookSet } from './hook-set.js';
import { PlayedSession } from './played-session.js';
import type { Stage } from './stage.js';

export interface CaseResult {
  name: string;
  /** The place of the step that failed, or else of the case. */
  place: Place;
  failure?: Mismatch & { step: CaseStep };
  /** Hooks that crashed, timed out or gave a reply that the client would ignore. */
  warnings: string[];
}

/** Only the client can tell whether an `if` holds, so such a hook runs for the steps that name it. */
function isPlayable({ id, action, standalone }: Step, { by }: CaseStep): boolean {
  if (action.kind === 'client' || standalone?.async || standalone?.asyncRewake) return false;
  return !standalone?.if || id === by;
}

/** A skill's or an agent's hook fires only while that is in use, and a baseline's cases are about the baseline. */
function waitsForName(step: Step, { baseline }: HookSet): boolean {
  const hook = foundOf(step)?.hook;
  return Boolean(hook && (hook.component || baseline));
}

/** One case's session, with the payload fields that a client carries from step to step. */
class CaseSession {
  private calls = 0;
  private prompts = 0;
  private isStopBlocked = false;

  constructor(
    private readonly session: PlayedSession,
    private readonly chains: EventChains,
    private readonly site: { session: string; project: string; transcript: string },
    private readonly playsWindows: boolean,
  ) {}

  async play(step: CaseStep): Promise<StepOutcome> {
    const ending = step.fails ? 'PostToolUseFailure' : 'PostToolUse';
    const event = asEvent(step.on === 'PostToolUse' ? ending : (step.on ?? 'PreToolUse'));
    this.calls += 1;
    if (event === 'UserPromptSubmit') this.beginTurn();
    const results = await this.send(event, step);
    const ruling = rulingOfAll(event, results);
    if (event === 'Stop' && ruling === 'deny') this.isStopBlocked = true;
    else if (event === 'Stop') this.beginTurn();
    const isApproved = ruling === 'ask' && (step.fails !== undefined || step.result !== undefined);
    if (step.on !== undefined || (ruling !== 'allow' && !isApproved)) return { event, results, later: [] };
    const { updatedInput } = mergeVerdicts(results.map(({ verdict }) => verdict));
    const ran = updatedInput ? { ...step, payload: { ...step.payload, tool_input: updatedInput } } : step;
    return { event, results, later: await this.send(ending, ran) };
  }

  private beginTurn(): void {
    this.prompts += 1;
    this.isStopBlocked = false;
  }

  private send(event: EventName, step: CaseStep): Promise<StepResult[]> {
    const common: JsonObject = {
      ...(event !== 'SessionStart' && { prompt_id: `prompt-${this.prompts}` }),
      ...(isToolEvent(event) && { tool_use_id: `toolu_case_${this.calls}` }),
      ...(rulesOf(event).loops && { stop_hook_active: this.isStopBlocked }),
    };
    const steps = (this.chains[event] ?? []).filter((hook) => isPlayable(hook, step));
    return this.session.send(event, stepInput(step, { ...this.site, event }, common, this.playsWindows), steps);
  }
}

/** Why hooks that might have decided a step did not. */
function absences({ hooks: set }: Stage, chains: EventChains, step: CaseStep, event: EventName): string[] {
  const { by } = step;
  const ids = [...new Set(allSteps(set.chains).map((placed) => placed.step.id))];
  const owner = set.baseline ? 'baseline' : set.scope.kind;
  if (by !== undefined && !ids.includes(by))
    return [`The ${owner} has no hook "${by}". ${ids.length > 0 ? suggestion(by, ids) : ''}`.trim()];
  const hooks = chains[event] ?? [];
  if (by !== undefined && !hooks.some(({ id }) => id === by)) return [`"${by}" does not run on ${event}.`];
  if (hooks.length === 0) return [`No hook of the ${owner} runs on ${event}.`];
  return hooks
    .filter((hook) => !isPlayable(hook, step) && (by ?? hook.id) === hook.id)
    .map(({ id, standalone }) =>
      standalone?.if && id !== by
        ? `"${id}" has an "if", so it runs only for a step with "by: ${id}".`
        : `"${id}" was left out, since only the client can run it.`,
    );
}

/** Without a baseline, the hooks themselves are what is tested. One that crashes lets every call through, and must not pass. */
function crashIn({ says }: CaseStep, { results, later }: StepOutcome): Mismatch | undefined {
  const crashed = says === undefined && [...results, ...later].find(({ error }) => error);
  if (!crashed) return undefined;
  return {
    expected: 'no hook to fail',
    got: `"${crashed.step.id}" failed`,
    details: crashed.verdict.messages?.slice(-1) ?? [],
  };
}

/** Plays a case in a fresh session, up to its first step that fails. `choose` picks and alters the hooks that run. */
export async function runCase(
  stage: Stage,
  client: ClientId,
  { name, system, place, steps }: TestCase,
  choose = (hooks: Step[]) => hooks,
): Promise<CaseResult> {
  const takesPart = (hook: Step) => !waitsForName(hook, stage.hooks) || steps.some(({ by }) => by === hook.id);
  const chains = mapValues(currentChains(stage.hooks.chains, client), (hooks) => choose(hooks.filter(takesPart)));
  const played = (await PlayedSession.open(stage, client, chains)).forCase(system === 'windows');
  const session = new CaseSession(
    played,
    chains,
    {
      session: played.id,
      project: stage.project,
      transcript: stage.sampleTranscript(client),
    },
    system === 'windows',
  );
  const warnings: string[] = [];
  for (const step of steps) {
    const outcome = await session.play(step);
    // Yield to the event loop, so that signals are handled.
    await setImmediate();
    for (const { error, malformed, verdict } of [...outcome.results, ...outcome.later])
      if (error || malformed) warnings.push(...(verdict.messages?.slice(-1) ?? []));
    const mismatch = judgeStep(step, outcome) ?? (stage.hooks.baseline ? undefined : crashIn(step, outcome));
    if (!mismatch) continue;
    const details = [...mismatch.details, ...absences(stage, chains, step, outcome.event)];
    return { name, place: step.place, failure: { ...mismatch, details, step }, warnings };
  }
  return { name, place, warnings };
}
