import type { ClientId } from '../model/clients.js';
import { CLIENT_IDS } from '../model/clients.js';
import type { EventName } from '../model/events.js';
import { byEvent, EVENT_NAMES } from '../model/events.js';
import type { Chains, Scope, Step } from '../model/plan.js';
import type { Outcome } from '../store/ledger.js';
import { evidenceKey, medianMs, runKey, type Summary } from '../store/summary.js';
import { type Evidence, gatherEvidence } from './counts.js';
import { describeExpectation } from './describe.js';

export interface EvidenceState {
  /** What is expected, in a few words. */
  expects: string;
  /** `waiting` is neither seen yet nor overdue. `unknown` is a database that could not be counted. */
  state: 'seen' | 'waiting' | 'missing' | 'unknown';
  /** Runs in a row without it. */
  misses: number;
  lastSeen: string | null;
}

/** One hook on one event of one client. This is the shape of `list --json`. */
export interface HookStatus {
  id: string;
  scope: Scope['kind'];
  client: ClientId;
  /** The profiles that it is limited to. Null when it runs in all. */
  profiles: string[] | null;
  event: EventName;
  /** From 1, in the order of the chain. Null for a standalone hook, which has no place in it. */
  position: number | null;
  cleanup: boolean;
  runs: number;
  lastRun: string | null;
  match: string | null;
  /** It starts together with a neighbour. */
  parallel: boolean;
  failClosed: boolean;
  /** False when the client runs it without hookctl, so that its runs are not counted. */
  recorded: boolean;
  /** The hooks that start next, once this one has ended. */
  next: string[];
  runsThisTurn: number;
  lastOutcome: Outcome | null;
  medianMs: number | null;
  evidence: EvidenceState[];
}

function evidenceOf(step: Step, event: EventName, { summary, counts }: Evidence): EvidenceState[] {
  return step.expect
    .filter(({ on }) => !on || on === event)
    .map((expectation) => {
      const key = evidenceKey(step.id, expectation.key);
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

/**
 * A plan's hooks by client, in the order of a session, with what the ledger knows of each. "This turn" is
 * the latest one of `session`, or else of the session that was active last. Writes nothing.
 */
export async function hookStatuses(
  { scope, chains }: { scope: Scope; chains: Chains },
  session?: string,
): Promise<HookStatus[]> {
  const evidence = await gatherEvidence(scope, chains);
  const thisTurn = turnRuns(evidence.summary, session);
  return CLIENT_IDS.flatMap((client) =>
    byEvent(chains[client] ?? {})
      .sort(([a], [b]) => sessionOrder(a) - sessionOrder(b))
      .flatMap(([event, steps]) =>
        steps.map((step, index): HookStatus => {
          const key = runKey(client, event, step.id);
          const tally = evidence.summary.hooks[key];
          const inBatch = (batch: number) => (step.standalone ? [] : steps.filter((other) => other.batch === batch));
          const following = steps.find(({ batch }) => batch > step.batch);
          return {
            id: step.id,
            scope: scope.kind,
            client,
            profiles: step.profiles ? Object.keys(step.profiles) : null,
            event,
            position: step.standalone ? null : index + 1,
            cleanup: step.cleanup,
            runs: tally?.runs ?? 0,
            lastRun: tally?.lastRun ?? null,
            match: step.match ?? null,
            parallel: inBatch(step.batch).length > 1,
            failClosed: step.failClosed,
            recorded: step.action.kind !== 'client',
            next: following ? inBatch(following.batch).map(({ id }) => id) : [],
            runsThisTurn: thisTurn[key] ?? 0,
            lastOutcome: tally?.lastOutcome ?? null,
            medianMs: tally ? medianMs(tally) : null,
            evidence: evidenceOf(step, event, evidence),
          };
        }),
      ),
  );
}
