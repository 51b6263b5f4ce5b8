// The part of `output-missing` that needs no `expect`: a hook has run, and what its code plainly writes is not there.

import { RUNTIMES } from '../../clients/runtimes.js';
import { countRows } from '../../evidence/sqlite.js';
import { pluginExpectations } from '../../model/plugins.js';
import { projectOf, type TalliedSession } from '../../records/tallies.js';
import { runKey } from '../../store/summary.js';
import { statOf } from '../../support/files.js';
import { join, relative } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { count } from '../../support/text.js';
import type { PlainOutput } from '../analysis/plain-output.js';
import { placeIn } from '../code-findings.js';
import { recordedHooks } from '../context.js';
import { type FoundHook, stepOf } from '../hooks.js';
import { hooksBlocked } from '../policy.js';
import type { RuleContext, RuleFinding } from '../rule.js';
import { ageOf, changedAt } from './entry-ages.js';
import { failingHooks } from './failures.js';
import { pastSessions, sessionsWith } from './past-sessions.js';
import { dueTimes, isInLedger, runTimes, trackRecordOf } from './track-record.js';
import { tryAgain } from './wording.js';

/** An inferred run has the time of its event, and ends a little later. */
const USUAL_RUN_MS = 2000;

interface Runs {
  amount: number;
  last: number;
  isInferred: boolean;
}

function inLedger(hook: FoundHook, context: RuleContext, { isHereOnly }: { isHereOnly: boolean }): Runs | undefined {
  const tally = context.evidence.summary.hooks[runKey(hook.client, hook.event, hook.id)];
  const last = Date.parse(tally?.lastRun ?? '');
  // The user's ledger does not tell its projects apart.
  if (!tally || !recordedHooks(context).includes(hook) || (isHereOnly && hook.scope === 'user')) return undefined;
  return last > changedAt(hook, context) ? { amount: tally.runs, last, isInferred: false } : undefined;
}

/** Only the runs that the hook, as it is now, is sure to have had. */
function inRecords(hook: FoundHook, context: RuleContext, options: { isHereOnly: boolean }): Runs | undefined {
  // What a hook wrote in a worktree was removed with the worktree.
  const sessions = sessionsWith(hook, context, options).filter(
    (session) => !options.isHereOnly || projectOf(session) === session.cwd,
  );
  const changed = changedAt(hook, context);
  const chosen = new Set(sessions);
  const recorded = runTimes(
    trackRecordOf(hook, context).parts.filter(({ session }) => chosen.has(session)),
    changed,
  );
  const { since } = ageOf(hook, context);
  // A session that was running already takes up new settings late, and a new plugin never.
  const loadedAt = since + ((!hook.inPlugin && RUNTIMES[hook.client].reloadMs) || Number.POSITIVE_INFINITY);
  const isLater = ({ events }: TalliedSession) =>
    Object.values(events).every(({ times: [first = 0] }) => first >= since);
  const due = [
    ...dueTimes(hook, sessions.filter(isLater)),
    ...dueTimes(
      hook,
      sessions.filter((session) => !isLater(session)),
    ).filter((time) => time > loadedAt),
  ].filter((time) => time >= changed);
  const last = due.reduce((latest, time) => Math.max(latest, time), recorded.at(-1) ?? 0);
  return last
    ? { amount: Math.max(due.length, recorded.length), last, isInferred: due.length > recorded.length }
    : undefined;
}

const runsOf = (hook: FoundHook, context: RuleContext, isHereOnly = false) =>
  (isInLedger(hook, context) ? inLedger : inRecords)(hook, context, { isHereOnly });

/**
 * What is wrong with the output, as a clause. The file is not watched, since a healthy hook changes it in every
 * session.
 */
async function lackOf({ path, table }: PlainOutput, runs: Runs): Promise<string | undefined> {
  const stat = statOf(path);
  if (!stat) return 'that does not exist';
  // A log that was emptied after the last run, as by rotation, says nothing about the hook.
  const isAsLeft = Math.floor(stat.mtimeMs) <= runs.last + (runs.isInferred ? USUAL_RUN_MS : 0);
  if (!table) return stat.isFile() && stat.size === 0 && isAsLeft ? 'that is empty' : undefined;
  const rows = await countRows(path, table, undefined).catch(() => undefined);
  if (rows?.total !== 0) return undefined;
  return rows.lacks ? 'there is no such table' : 'that table is empty';
}

function expectation({ path, table }: PlainOutput, hook: FoundHook, { scope }: RuleContext): string {
  const written = JSON.stringify(displayPath(path, hook.scope === 'project' ? scope.root : '/'));
  const what = table ? `sqlite: ${written}, table: ${JSON.stringify(table)}` : `file: ${written}`;
  return `expect: { ${hook.inPlugin ? `on: ${hook.event}, ` : ''}${what} }`;
}

/** A relative path is resolved against the agent's working folder, which may be a subfolder or a worktree. */
function isElsewhere({ path, isPerProject }: PlainOutput, context: RuleContext): boolean {
  const { root } = context.scope;
  const folders = isPerProject ? pastSessions(context).here.flatMap((session) => session.folders ?? []) : [];
  return [...new Set(folders)].some((folder) => folder !== root && statOf(join(folder, relative(root, path))));
}

async function check(hook: FoundHook, output: PlainOutput, context: RuleContext): Promise<RuleFinding[]> {
  const runs = runsOf(hook, context, output.isPerProject);
  const lack = runs && !isElsewhere(output, context) && (await lackOf(output, runs));
  if (!runs || !lack) return [];
  const { path, table, code, start } = output;
  const what = table ? `add a row to ${table} in ${displayPath(path)}` : `write ${displayPath(path)}`;
  const owner = hook.inPlugin ? 'its plugin' : 'it';
  return [
    {
      severity: 'warning',
      message: `${hook.name} is meant to ${what} on every run. It has run ${runs.isInferred ? 'about ' : ''}${count(runs.amount, 'time')}, and ${lack}.`,
      fix: `See what it does with ${tryAgain(hook, context)}. To keep checking this output, give ${owner} this in a baseline: ${expectation(output, hook, context)}`,
      lastSeen: runs.last,
      ...placeIn(hook, code, start),
    },
  ];
}

export async function unwrittenOutputs(context: RuleContext): Promise<RuleFinding[]> {
  const expected = context.plans.flatMap(({ plugins }) => pluginExpectations(plugins));
  const hasExpect = (hook: FoundHook) =>
    stepOf(hook)?.expect.length ||
    expected.some((each) => each.hook === hook.source && each.expectation.on === hook.event);
  // `hook-failing` names the cause.
  const failing = (await failingHooks(context)).flatMap(({ hooks }) => hooks);
  const ran = context.hooks.filter(
    (hook) =>
      hook.command &&
      !hasExpect(hook) &&
      !failing.includes(hook) &&
      runsOf(hook, context) &&
      !hooksBlocked(context, hook.client),
  );
  if (ran.length === 0) return [];
  // A session start seldom needs the parsers.
  const [{ hookCodes }, { plainOutputs }] = await Promise.all([
    import('../analysis/hook-code.js'),
    import('../analysis/plain-output.js'),
  ]);
  const findings = hookCodes(context)
    .filter(({ hook }) => ran.includes(hook))
    .flatMap((code) => plainOutputs(code, context).map((output) => check(code.hook, output, context)));
  return (await Promise.all(findings)).flat();
}
