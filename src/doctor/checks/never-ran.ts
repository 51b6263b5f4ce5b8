import { CLIENTS, DIAGNOSTICS } from '../../clients/index.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import type { RecordedCall } from '../../clients/types/diagnostics.js';
import type { Evidence } from '../../evidence/counts.js';
import type { ClientId } from '../../model/clients.js';
import { rulesOf } from '../../model/events.js';
import { matches } from '../../model/matcher.js';
import type { Plan } from '../../plan/compile.js';
import { planFile, readChains } from '../../store/plan.js';
import { eventKey, runKey, type Summary } from '../../store/summary.js';
import { statOf } from '../../support/files.js';
import { sameValue } from '../../support/json.js';
import { count, someOf } from '../../support/text.js';
import { type DoctorContext, declaredHooks } from '../context.js';
import type { Finding } from '../finding.js';
import { about, type FoundHook, stepOf } from '../hooks.js';

/** A chain that began this recently may still be on its way to the hook. */
const UNDER_WAY_MS = 60_000;

const changedAt = (path: string) => statOf(path)?.mtimeMs ?? 0;

function lastOffered({ client, event, id }: FoundHook, { hooks, muted }: Summary): number {
  const key = runKey(client, event, id);
  return Math.max(Date.parse(hooks[key]?.lastRun ?? '') || 0, Date.parse(muted[key] ?? '') || 0);
}

/** Occasions on which the dispatcher was called, with the present plan, and did not come to the hook. */
function inLedger(hook: FoundHook, summary: Summary, { scope }: Plan): string[] {
  const since = Math.max(changedAt(planFile(scope).path), lastOffered(hook, summary));
  const missed = (summary.events[eventKey(hook.client, hook.event)] ?? []).filter(
    ({ time, subject }) =>
      Date.parse(time) > since && (!rulesOf(hook.event).matchField || matches(hook.matcher, subject ?? '')),
  );
  // A standalone hook starts beside the dispatcher, and its record may be the earlier of the two.
  const slack = stepOf(hook)?.standalone && since === lastOffered(hook, summary) ? 1 : 0;
  const isUnderWay =
    missed.length - slack < 2 && missed.every(({ time }) => slack > 0 || Date.now() - Date.parse(time) < UNDER_WAY_MS);
  return isUnderWay ? [] : missed.slice(slack).map(({ subject }) => subject ?? hook.event);
}

/** Calls that the client's own transcript has, and of which hookctl never heard. */
function inTranscript(
  hook: FoundHook,
  summary: Summary,
  calls: readonly RecordedCall[],
  registeredAt: number,
): string[] {
  const { client, event, matcher } = hook;
  const heard = (summary.events[eventKey(client, event)] ?? []).filter(({ subject }) =>
    matches(matcher, subject ?? ''),
  );
  const since = Math.max(lastOffered(hook, summary), Date.parse(heard.at(-1)?.time ?? '') || 0);
  // A session that was running already takes up new settings late, or never.
  const loadedAt = registeredAt + (RUNTIMES[client].reloadMs ?? Number.POSITIVE_INFINITY);
  return calls
    .filter(({ time, sessionStart }) => time > since && (sessionStart > registeredAt || time > loadedAt))
    .filter(({ tool, succeeded }) => (succeeded || event === 'PreToolUse') && matches(matcher, tool))
    .map(({ tool }) => tool);
}

function describe(hook: FoundHook, subjects: readonly string[], hasRun: boolean): string {
  const what = someOf([...new Set(subjects)], 3);
  const occasions =
    rulesOf(hook.event).matchField === 'tool_name'
      ? count(subjects.length, `${what} call`)
      : count(subjects.length, `${hook.event} event`);
  return `${hook.name} ${hasRun ? 'has stopped running' : 'never ran'} on ${hook.event}, although there ${subjects.length === 1 ? 'was' : 'were'} ${occasions}${hasRun ? ' since its last run' : ''}.`;
}

export function neverRan(context: DoctorContext, { summary }: Evidence): Finding[] {
  const { plan, scope } = context;
  // Until a change is applied, the ledger speaks of other hooks than the baseline does.
  if (!plan || !sameValue(readChains(scope), plan.chains)) return [];
  const registeredAt = (client: ClientId) =>
    Math.max(
      ...[CLIENTS[client].files(scope).hooks.path, ...plan.baseline.layers.map(({ file }) => file)].map(changedAt),
    );
  const witnessed = new Map<ClientId, { since: number; calls: RecordedCall[] }>();
  const witness = (client: ClientId) => {
    const since = registeredAt(client);
    const known = witnessed.get(client) ?? { since, calls: DIAGNOSTICS[client].toolCalls?.(scope, since) ?? [] };
    witnessed.set(client, known);
    return known;
  };

  return declaredHooks(context).flatMap((hook): Finding[] => {
    // The client alone knows when these are due.
    if (hook.usesDialect || hook.fields.if || stepOf(hook)?.action.kind === 'client' || hook.event === 'FileChanged')
      return [];
    const { calls, since } = ['PreToolUse', 'PostToolUse'].includes(hook.event)
      ? witness(hook.client)
      : { calls: [], since: 0 };
    const unheard = inTranscript(hook, summary, calls, since);
    const subjects = unheard.length > 0 ? unheard : inLedger(hook, summary, plan);
    if (subjects.length === 0) return [];
    const fix =
      unheard.length > 0
        ? `${CLIENTS[hook.client].title} did not call hookctl. It may have been started in a subfolder or with hooks turned off: start it with \`hookctl run\`.`
        : 'The chain was ended before this hook, or the client did not call its entry. See `hookctl log`.';
    return [
      {
        id: 'never-ran',
        severity: 'error',
        message: describe(hook, subjects, lastOffered(hook, summary) > 0),
        fix,
        ...about(hook),
      },
    ];
  });
}
