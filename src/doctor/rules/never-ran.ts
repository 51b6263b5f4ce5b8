import { CLIENTS } from '../../clients/index.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import { rulesOf } from '../../model/events.js';
import { matches } from '../../model/matcher.js';
import type { Plan } from '../../plan/compile.js';
import { readChains } from '../../store/applied.js';
import { planFile } from '../../store/plan.js';
import { eventKey, readSummary, runKey, type Summary } from '../../store/summary.js';
import { statOf } from '../../support/files.js';
import { sameValue } from '../../support/json.js';
import { isAlive } from '../../support/system.js';
import { count, someOf } from '../../support/text.js';
import { hookctl } from '../commands.js';
import { recordedHooks } from '../context.js';
import { about, type FoundHook, stepOf } from '../hooks.js';
import { hooksBlocked } from '../policy.js';
import { pastSessions } from '../records/past-sessions.js';
import { defineRule, type RuleContext } from '../rule.js';

/** A chain that began this recently may still reach the hook. */
const UNDER_WAY_MS = 60_000;

const isRecent = (time: string) => Date.now() - Date.parse(time) < UNDER_WAY_MS;
const changedAt = (path: string) => statOf(path)?.mtimeMs ?? 0;

function lastOffered({ client, event, id }: FoundHook, { hooks, muted }: Summary): number {
  const key = runKey(client, event, id);
  return Math.max(Date.parse(hooks[key]?.lastRun ?? '') || 0, Date.parse(muted[key] ?? '') || 0);
}

/**
 * The subjects of the events for which the dispatcher was called, with the present plan, and did not reach the hook.
 */
function inLedger(hook: FoundHook, summary: Summary, { scope }: Plan): string[] {
  const plannedAt = changedAt(planFile(scope).path);
  const ended = (summary.events[eventKey(hook.client, hook.event)] ?? [])
    .filter(({ time }) => Date.parse(time) > Math.max(plannedAt, lastOffered(hook, summary)))
    .filter(({ subject }) => !rulesOf(hook.event).matchField || matches(hook.matcher, subject ?? ''))
    .filter(({ time, pid = 0 }) => stepOf(hook)?.standalone || !isRecent(time) || !isAlive(pid));
  if (ended.length === 0) return [];
  // Another session's chain may have reached the hook, and ended, since the summary was read.
  const offeredAt = lastOffered(hook, readSummary(scope).summary);
  const missed = ended.filter(({ time }) => Date.parse(time) > offeredAt);
  // A standalone hook starts beside the dispatcher, and its record may be the earlier of the two.
  const slack = stepOf(hook)?.standalone && offeredAt >= plannedAt ? 1 : 0;
  const isUnderWay = missed.length - slack < 2 && missed.every(({ time }) => slack > 0 || isRecent(time));
  return isUnderWay ? [] : missed.slice(slack).map(({ subject }) => subject ?? hook.event);
}

/** Calls that the client's own transcript has, and that hookctl never received. */
function inTranscript(hook: FoundHook, context: RuleContext, { scope, baseline }: Plan): string[] {
  const { client, event, matcher } = hook;
  const { summary } = context.evidence;
  if (!['PreToolUse', 'PostToolUse'].includes(event) || !RUNTIMES[client].speaksCanonical) return [];
  const received = (summary.events[eventKey(client, event)] ?? []).filter(({ subject }) =>
    matches(matcher, subject ?? ''),
  );
  const files = [CLIENTS[client].files(scope).hooks.path, ...baseline.layers.map(({ file }) => file)];
  const registeredAt = Math.max(...files.map(changedAt));
  const since = Math.max(registeredAt, lastOffered(hook, summary), Date.parse(received.at(-1)?.time ?? '') || 0);
  // A session that was running already takes up new settings late, or never.
  const loadedAt = registeredAt + (RUNTIMES[client].reloadMs ?? Number.POSITIVE_INFINITY);
  const { sessions, here } = pastSessions(context);
  return (scope.kind === 'user' ? sessions : here)
    .filter((session) => session.client === client)
    .flatMap(({ events }) => {
      const began = Math.min(...Object.values(events).map(({ times }) => times[0] ?? 0));
      const isMissed = (time: number) => Math.floor(time) > since && (began > registeredAt || time > loadedAt);
      return Object.values(events)
        .filter((series) => series.event === event && matches(matcher, series.subject ?? ''))
        .flatMap(({ times, subject = '' }) => times.filter(isMissed).map(() => subject));
    });
}

function describe({ name, event }: FoundHook, subjects: readonly string[], hasRun: boolean): string {
  const noun =
    rulesOf(event).matchField === 'tool_name' ? `${someOf([...new Set(subjects)], 3)} call` : `${event} event`;
  const missed = `there ${subjects.length === 1 ? 'was' : 'were'} ${count(subjects.length, noun)}`;
  if (hasRun) return `${name} has stopped running on ${event}, although ${missed} since its last run.`;
  return `${name} never ran on ${event}, although ${missed}.`;
}

/** The client alone knows when such a hook is due. */
const isUpToClient = ({ usesDialect, fields, event }: FoundHook) => usesDialect || fields.if || event === 'FileChanged';

export const neverRan = defineRule({
  id: 'never-ran',
  // The ledger or the client's transcript shows the hook's event, and the hook did not run, or has stopped running.
  description: "A hook's event occurred, and the hook did not run",
  onThisMachine: true,
  check(context) {
    const { plan, scope } = context;
    const { summary } = context.evidence;
    // Until a change is applied, the ledger describes other hooks than the baseline's.
    if (!plan || !sameValue(readChains(scope), plan.chains)) return [];
    return recordedHooks(context).flatMap((hook) => {
      if (isUpToClient(hook) || hooksBlocked(context, hook.client)) return [];
      const missed = inTranscript(hook, context, plan);
      // The ledger does not say in which profile an event occurred.
      const subjects = missed.length > 0 || stepOf(hook)?.profiles ? missed : inLedger(hook, summary, plan);
      if (subjects.length === 0) return [];
      const fix =
        missed.length > 0
          ? `${CLIENTS[hook.client].title} did not call hookctl. It may have been started in a subfolder or with hooks turned off: start it with \`hookctl run -- ${CLIENTS[hook.client].program}\`.`
          : `The chain was ended before this hook, or the client did not call its entry. See ${hookctl(scope, 'log')}.`;
      return {
        severity: 'error',
        message: describe(hook, subjects, lastOffered(hook, summary) > 0),
        fix,
        ...about(hook),
      };
    });
  },
});
