import { declarationOf } from '../baseline/declaration.js';
import type { Baseline } from '../baseline/load.js';
import type { ClientId } from '../model/clients.js';
import { CLIENT_IDS } from '../model/clients.js';
import type { EventName } from '../model/events.js';
import { byEvent, EVENT_NAMES } from '../model/events.js';
import { chained, type Scope, type Step } from '../model/plan.js';
import { type PluginRule, pluginExpectations } from '../model/plugins.js';
import type { Outcome } from '../store/ledger.js';
import { eventKey, evidenceKey, medianMs, runKey, type Summary, usualContext } from '../store/summary.js';
import { usualTurnMs } from '../store/turn-times.js';
import type { JsonObject } from '../support/json.js';
import { maskText } from '../support/secrets.js';
import { shellQuote } from '../support/text.js';
import { estimateTokens } from '../support/tokens.js';
import { type Evidence, type Expecting, gatherEvidence } from './counts.js';
import { describeExpectation } from './describe.js';

export interface EvidenceState {
  /** What is expected, in a few words. */
  expects: string;
  /** `waiting` is neither seen yet nor overdue. `unknown` is a database that could not be counted. */
  state: 'seen' | 'waiting' | 'missing' | 'unknown';
  /** Consecutive runs without the evidence. */
  misses: number;
  lastSeen: string | null;
}

/** One hook on one event of one client. This is the shape of `list --json`. */
export interface HookStatus {
  id: string;
  scope: Scope['kind'];
  /** `project`, `user`, `local`, `layer`, `plugin:NAME`, `skill:NAME` or `agent:NAME`. */
  source: string;
  /** The file that declares the hook, and the line. */
  layer: string;
  line: number | null;
  /** `builtin`, or the client's type of handler, such as `command` or `http`. */
  type: string;
  /** The command, the built-in's name, the URL or the prompt, with secrets masked. */
  run: string | null;
  client: ClientId;
  /** The profiles that the hook is limited to. Null if the hook runs in all. */
  profiles: string[] | null;
  event: EventName;
  /** From 1, in the order of the chain. Null for a direct or a standalone hook, which has no place in it. */
  position: number | null;
  cleanup: boolean;
  /** The cleanup hook also waits for the hooks of every other source. */
  last?: boolean;
  required: boolean;
  /** Where the hook's runs are counted from. Null when nothing records them. */
  runsFrom: 'ledger' | 'client' | null;
  runs: number;
  /** Some of the runs left no record, and are counted from the events that it matches. */
  runsInferred: boolean;
  lastRun: string | null;
  match: string | null;
  /** The hook starts together with a neighbour. */
  parallel: boolean;
  failClosed: boolean;
  runBy: 'client' | 'hookctl';
  /** Why hookctl runs the hook, in a few words. */
  reason: string | null;
  /** False when the client runs the hook without hookctl, so that the ledger has none of its runs. */
  recorded: boolean;
  /** The hooks that start next, once this one has ended. */
  next: string[];
  runsThisTurn: number;
  lastOutcome: Outcome | null;
  medianMs: number | null;
  /** An estimate of the context that a run gives the model, when it gives any. */
  tokens: number | null;
  /** The time that its baseline's hooks on this event, all together, add to a turn. */
  eventMs: number | null;
  evidence: EvidenceState[];
}

function evidenceOf(
  { id, expect }: Pick<Step, 'id' | 'expect'>,
  event: EventName,
  { summary, counts }: Evidence,
): EvidenceState[] {
  return expect
    .filter(({ on }) => !on || on === event)
    .map((expectation) => {
      const key = evidenceKey(id, expectation.key);
      const { misses = 0, lastSeen = null } = summary.evidence[key] ?? {};
      const known = misses >= expectation.within ? 'missing' : lastSeen ? 'seen' : 'waiting';
      const state = 'problem' in (counts.get(key) ?? {}) ? 'unknown' : known;
      return { expects: describeExpectation(expectation), state, misses, lastSeen };
    });
}

function turnRuns({ turns }: Summary, session: string | undefined): Record<string, number> {
  return turns.findLast((turn) => session === undefined || turn.session === session)?.runs ?? {};
}

const sessionOrder = (event: EventName) =>
  EVENT_NAMES.includes(event) ? EVENT_NAMES.indexOf(event) : EVENT_NAMES.length;

/** By client, and then in the order of a session. */
export function byOccurrence(a: HookStatus, b: HookStatus): number {
  const byClient = CLIENT_IDS.indexOf(a.client) - CLIENT_IDS.indexOf(b.client);
  return byClient || sessionOrder(a.event) - sessionOrder(b.event) || a.event.localeCompare(b.event);
}

/** The time that these hooks of one event add to a turn. The client starts the two baselines' entries together. */
export function addedMs(hooks: readonly HookStatus[]): number | undefined {
  const times = hooks.flatMap(({ eventMs }) => eventMs ?? []);
  return times.length > 0 ? Math.max(...times) : undefined;
}

/** A hook that hookctl does not run. */
export function unrecorded(
  hook: Pick<HookStatus, 'id' | 'scope' | 'client' | 'event' | 'source' | 'layer'>,
): HookStatus {
  return {
    ...hook,
    line: null,
    type: 'command',
    run: null,
    profiles: null,
    position: null,
    cleanup: false,
    required: false,
    runsFrom: null,
    runs: 0,
    runsInferred: false,
    lastRun: null,
    match: null,
    parallel: false,
    failClosed: false,
    runBy: 'client',
    reason: null,
    recorded: false,
    next: [],
    runsThisTurn: 0,
    lastOutcome: null,
    medianMs: null,
    tokens: null,
    eventMs: null,
    evidence: [],
  };
}

/** The evidence that a baseline expects of a plugin's hooks on one event. */
export function pluginEvidence(plugins: readonly PluginRule[], source: string, event: EventName, evidence: Evidence) {
  const expect = pluginExpectations(plugins).flatMap(({ hook, expectation }) => (hook === source ? expectation : []));
  return evidenceOf({ id: source, expect }, event, evidence);
}

function placeOf(baseline: Baseline, id: string): Pick<HookStatus, 'layer' | 'line'> {
  const { file, line } = declarationOf(baseline, id) ?? baseline.locate(['hooks', id]);
  return { layer: file, line: line ?? null };
}

function whatRuns({ action, standalone }: Step): Pick<HookStatus, 'type' | 'run'> {
  if (action.kind === 'builtin') return { type: 'builtin', run: action.name };
  if (action.kind === 'client') return describeHandler(standalone ?? {});
  return {
    type: 'command',
    run: maskText(action.kind === 'shell' ? action.command : action.argv.map(shellQuote).join(' ')),
  };
}

export function describeHandler({
  type,
  command,
  args,
  url,
  prompt,
  tool,
}: JsonObject): Pick<HookStatus, 'type' | 'run'> {
  const run = Array.isArray(args)
    ? [command, ...args].map((word) => shellQuote(String(word))).join(' ')
    : (command ?? url ?? prompt ?? tool);
  return { type: String(type), run: typeof run === 'string' ? maskText(run) : null };
}

/**
 * A plan's hooks by client, in the order of a session, with what the ledger knows of each. "This turn" is
 * the latest one of `session`, or else of the session that was active last. Writes nothing.
 */
export async function hookStatuses(plan: Expecting & { baseline: Baseline }, session?: string): Promise<HookStatus[]> {
  const { scope, chains, baseline } = plan;
  const evidence = await gatherEvidence(plan);
  const thisTurn = turnRuns(evidence.summary, session);
  return CLIENT_IDS.flatMap((client) =>
    byEvent(chains[client] ?? {})
      .sort(([a], [b]) => sessionOrder(a) - sessionOrder(b))
      .flatMap(([event, steps]) => {
        const chain = chained(steps);
        return steps.map((step): HookStatus => {
          const key = runKey(client, event, step.id);
          // A direct hook's ledger records are stale: they date from when hookctl ran the hook.
          const tally = step.direct ? undefined : evidence.summary.hooks[key];
          const turnTimes = step.direct ? undefined : evidence.summary.turnTimes?.[eventKey(client, event)];
          const position = chain.indexOf(step) + 1 || null;
          const inBatch = (batch: number) => (position ? chain.filter((other) => other.batch === batch) : []);
          const following = chain.find(({ batch }) => batch > step.batch);
          return {
            id: step.id,
            scope: scope.kind,
            source: scope.kind,
            ...placeOf(baseline, step.id),
            ...whatRuns(step),
            client,
            profiles: step.profiles ? Object.keys(step.profiles) : null,
            event,
            position,
            cleanup: step.cleanup,
            required: Boolean(step.required),
            runsFrom: step.direct ? null : 'ledger',
            runs: tally?.runs ?? 0,
            runsInferred: false,
            lastRun: tally?.lastRun ?? null,
            match: step.match ?? null,
            parallel: inBatch(step.batch).length > 1,
            failClosed: step.failClosed,
            runBy: step.direct ? 'client' : 'hookctl',
            reason: step.reason ?? null,
            recorded: !step.direct,
            next: following ? inBatch(following.batch).map(({ id }) => id) : [],
            runsThisTurn: (tally && thisTurn[key]) ?? 0,
            lastOutcome: tally?.lastOutcome ?? null,
            medianMs: tally ? medianMs(tally) : null,
            tokens: tally ? estimateTokens(usualContext(tally)) : null,
            eventMs: usualTurnMs(turnTimes) ?? null,
            evidence: evidenceOf(step, event, evidence),
          };
        });
      }),
  );
}
