import { setImmediate } from 'node:timers/promises';
import { currentChains } from '../clients/profiles.js';
import { RUNTIMES } from '../clients/runtimes.js';
import type { Moment, PastCall } from '../clients/types/history.js';
import type { StepResult } from '../dispatch/step.js';
import { momentsOf, type PastSession, type ReadingTally } from '../history/past-sessions.js';
import type { EventName } from '../model/events.js';
import type { EventChains, Step } from '../model/plan.js';
import { reasonOf, rulingOf } from '../model/ruling.js';
import { compact, type JsonObject } from '../support/json.js';
import { shortHash } from '../support/paths.js';
import { PlayedSession } from './played-session.js';
import type { Stage } from './stage.js';

/** The events whose payloads can be rebuilt from a transcript. */
export const REPLAYED_EVENTS: EventName[] = ['UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'PostToolUseFailure'];

/** A call whose result is lost would otherwise stay in memory for good. */
const CALLS_AT_ONCE = 500;

/** What a hook would have done about a past call or prompt. */
export interface ReplayDecision {
  session: PastSession;
  time: number;
  event: EventName;
  hook: string;
  decision: 'deny' | 'ask' | 'warn';
  reason: string;
  call?: PastCall;
}

export interface ReplayListener {
  onDecision(decided: ReplayDecision): void;
  onFailure(hook: string, error: string): void;
  onProgress(): void;
}

/** A gate with `warn` lets the call run, and gives the model its reason. */
function decisionOf(event: EventName, { step, verdict }: StepResult): ReplayDecision['decision'] | undefined {
  const ruling = rulingOf(event, verdict);
  if (ruling !== 'allow') return ruling;
  const isGate = step.action.kind === 'builtin' && step.action.name === 'gate';
  return isGate && verdict.contexts?.length ? 'warn' : undefined;
}

/** A session while it is replayed. */
interface Playing {
  past: PastSession;
  session: PlayedSession;
  chains: EventChains;
  project: string;
  /** The calls that would have run, and have no result yet. */
  running: Map<string, { calls: PastCall[]; cwd?: string; isRepeat: boolean }>;
}

/** Feeds past sessions through some hooks, each session with fresh state. */
export class Replay {
  /** The tool calls so far. */
  calls = 0;
  /** A fork's transcript begins with a copy of its parent's. Those moments build its built-ins' state, and count once. */
  private readonly seen = new Set<string>();

  constructor(
    private readonly stage: Stage,
    private readonly takes: (step: Step) => boolean,
    private readonly tally: ReadingTally,
    private readonly listener: ReplayListener,
  ) {}

  async play(past: PastSession): Promise<void> {
    const { hooks, site } = this.stage;
    // A guest with no entries of its own runs its host's.
    const client = (!hooks.chains[past.client] && RUNTIMES[past.client].guest?.host) || past.client;
    const chains = currentChains(hooks.chains, client);
    const session = await PlayedSession.open(this.stage, client, chains);
    const project = site.kind === 'user' ? past.cwd : this.stage.project;
    const playing: Playing = { past, session, chains, project, running: new Map() };
    for (const moment of momentsOf(past, this.tally)) {
      await this.replayMoment(playing, moment);
      this.listener.onProgress();
      // Yield to the event loop, so that signals are handled.
      await setImmediate();
    }
    session.close();
  }

  private isRepeat(moment: Moment & { kind: 'call' | 'prompt' }): boolean {
    const key = shortHash(
      JSON.stringify([moment.time, moment.kind === 'call' ? [moment.id, moment.calls] : moment.text]),
    );
    return this.seen.size === this.seen.add(key).size;
  }

  private async replayMoment(playing: Playing, moment: Moment): Promise<void> {
    if (moment.kind === 'script') return;
    if (moment.kind === 'prompt') {
      await this.send(playing, moment, 'UserPromptSubmit', { prompt: moment.text }, this.isRepeat(moment));
      return;
    }
    if (moment.kind === 'call') {
      const { id, calls, cwd } = moment;
      const isRepeat = this.isRepeat(moment);
      if (!isRepeat) this.calls += 1;
      const denials: boolean[] = [];
      for (const call of calls)
        denials.push(await this.send(playing, moment, 'PreToolUse', { tool_use_id: id }, isRepeat, call));
      if (!denials.includes(true)) playing.running.set(id, { calls, cwd, isRepeat });
      const [oldest = ''] = playing.running.keys();
      if (playing.running.size > CALLS_AT_ONCE) playing.running.delete(oldest);
      return;
    }
    const { id, result } = moment;
    const began = playing.running.get(id);
    playing.running.delete(id);
    if (!began || !result) return;
    const [event, fields]: [EventName, JsonObject] =
      'error' in result
        ? ['PostToolUseFailure', { error: result.error }]
        : [
            'PostToolUse',
            compact({ tool_response: result.response, hookctl: result.outcome && { outcome: result.outcome } }),
          ];
    for (const call of began.calls)
      await this.send(
        playing,
        { ...moment, cwd: moment.cwd ?? began.cwd },
        event,
        { ...fields, tool_use_id: id },
        began.isRepeat,
        call,
      );
  }

  /** True when a hook denies. */
  private async send(
    { past, session, chains, project }: Playing,
    { time, cwd = past.cwd, agent }: Moment,
    event: EventName,
    fields: JsonObject,
    isRepeat: boolean,
    call?: PastCall,
  ): Promise<boolean> {
    const common = {
      session_id: session.id,
      transcript_path: past.files[0],
      cwd,
      agent_id: agent,
      hook_event_name: event,
    };
    const steps = (chains[event] ?? []).filter((step) => this.takes(step) && !(isRepeat && 'scripts' in step.action));
    const results = await session.send(event, { ...compact(common), ...call, ...fields }, steps, project);
    for (const result of isRepeat ? [] : results) {
      const { step, verdict, error } = result;
      const decision = decisionOf(event, result);
      if (error) this.listener.onFailure(step.id, error);
      else if (decision)
        this.listener.onDecision({
          session: past,
          time,
          event,
          hook: step.id,
          decision,
          reason: reasonOf(verdict),
          call,
        });
    }
    return results.some(({ verdict, error }) => !error && rulingOf(event, verdict) === 'deny');
  }
}
