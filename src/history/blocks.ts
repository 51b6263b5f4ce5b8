import { declarationOf } from '../baseline/declaration.js';
import { type Baseline, loadBaseline } from '../baseline/load.js';
import { DIAGNOSTICS } from '../clients/index.js';
import type { Moment, PastCall } from '../clients/types/history.js';
import type { Scope } from '../model/plan.js';
import { withQuotes } from '../model/quotes.js';
import { inputMark, type LedgerRecord, type RunRecord } from '../store/ledger.js';
import { readSession } from '../store/sessions.js';
import { isExpected, type Place } from '../support/errors.js';
import { groupBy, isObject } from '../support/json.js';
import { maskSecrets } from '../support/secrets.js';
import type { RecordedRun } from './client-runs.js';
import { momentsOf, type PastSession } from './past-sessions.js';

/** A run that blocked, asked the user or failed. */
export interface BlockedRun {
  scope: Scope;
  run: RecordedRun;
  reason: string;
  /** Where the hook is declared today. Undefined if the hook has been removed. */
  place?: Place;
  /** The tool call, if the client's transcript has it. */
  call?: PastCall & { id?: string; cwd?: string };
}

export function isBlock(record: LedgerRecord): record is RecordedRun {
  return record.kind === 'run' && Boolean(record.ruling || record.error || record.outcome === 'blocked');
}

function reasonFor({ reason, error, stderr }: RunRecord): string {
  if (!error) return reason || 'No reason is on record.';
  const failure = `The hook failed, because ${error.replace(/\.$/, '')}.${reason ? ' The hook fails closed, so the failure counted as a block.' : ''}`;
  return stderr ? `${failure}\n${stderr}` : failure;
}

function tryBaseline(scope: Scope): Baseline | undefined {
  try {
    return loadBaseline(scope);
  } catch (error) {
    if (isExpected(error)) return undefined;
    throw error;
  }
}

/** The transcripts that may hold a run's call. */
export function sessionOf({ scope, run }: Pick<BlockedRun, 'scope' | 'run'>): PastSession {
  const { client, session: id, project = scope.root } = run;
  const own = run.transcript ?? readSession(scope, id)?.transcript;
  return {
    client,
    id,
    cwd: project,
    files: own ? [own, ...(DIAGNOSTICS[client].history?.subagentsOf?.(own, id) ?? [])] : [],
  };
}

/** If the client gives or records no id of a call, the call is identified by its tool and its digest. */
function callIn(moment: Moment, run: RunRecord): BlockedRun['call'] {
  if (moment.kind !== 'call' && moment.kind !== 'script') return undefined;
  const { calls, cwd } = moment;
  const id = moment.kind === 'call' ? moment.id : undefined;
  const hasIds = id !== undefined && run.call !== undefined;
  if (hasIds && run.call !== id) return undefined;
  const marked = calls.find(
    ({ tool_name, tool_input }) => tool_name === run.tool && inputMark(tool_input) === run.mark,
  );
  const call = marked ?? (hasIds ? calls[0] : undefined);
  return call && { ...call, id, cwd };
}

/** Reads each session's transcripts once. Of several calls that fit a block, the nearest in time is used. */
function addCalls(blocks: readonly BlockedRun[]): void {
  const ofCalls = blocks.filter(({ run }) => run.tool !== undefined);
  for (const group of groupBy(ofCalls, ({ run }) => `${run.session} ${run.transcript}`).values()) {
    const gaps = new Map<BlockedRun, number>();
    for (const moment of momentsOf(sessionOf(group[0] as BlockedRun))) {
      if (group.every(({ run, call }) => call?.id !== undefined && call.id === run.call)) break;
      for (const block of group) {
        const call = callIn(moment, block.run);
        const gap = call ? Math.abs(moment.time - Date.parse(block.run.time)) : Number.POSITIVE_INFINITY;
        if (gap >= (gaps.get(block) ?? Number.POSITIVE_INFINITY)) continue;
        gaps.set(block, gap);
        block.call = call;
      }
    }
  }
}

/** Adds to these runs what the ledger does not hold: the place in the baseline, and the call. */
export function explainBlocks(runs: readonly Pick<BlockedRun, 'scope' | 'run'>[]): BlockedRun[] {
  const baselines = new Map([...new Set(runs.map(({ scope }) => scope))].map((scope) => [scope, tryBaseline(scope)]));
  const blocks = runs.map(({ scope, run }): BlockedRun => {
    const baseline = baselines.get(scope);
    return {
      scope,
      run,
      reason: reasonFor(run),
      place: run.from ? run.place : baseline && declarationOf(baseline, run.hook),
    };
  });
  addCalls(blocks);
  for (const block of blocks) {
    const input = block.call && maskSecrets(block.call.tool_input);
    if (isObject(input)) block.reason = withQuotes(block.reason, input);
  }
  return blocks;
}
