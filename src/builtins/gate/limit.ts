// A gate's `limit`. A call takes its share under the session's lock before it runs, so calls at the same time add up.

import { textField } from '../../model/verdict.js';
import { withSessionLock } from '../../store/lock.js';
import { formatDotted } from '../../support/dotted.js';
import { canonical, isObject, valueAt } from '../../support/json.js';
import { maskText } from '../../support/secrets.js';
import { oneLine } from '../../support/text.js';
import { asNumber, fieldValues } from '../calls/conditions.js';
import { type Hit, mayHaveWorked, type ToolCall } from '../calls/match.js';
import { GuardedStateFile } from '../state.js';
import { turnOf } from '../stop-blocks.js';
import type { BuiltinCall } from '../types.js';

export type Limit = { max: number; sum?: string[]; per: string[][] };

interface Share {
  /** The `per` fields with their values, as JSON. */
  group: string;
  amount: number;
}

/** The share of a call that has been let through, and has no result yet. */
interface OpenShare extends Share {
  dispatchId: string;
  callId?: string;
  turn?: string;
  agent?: string;
}

interface Totals {
  /** What is added up. Totals of something else do not count, but those under another `max` do. */
  measure: string;
  done: Record<string, number>;
  open: OpenShare[];
}

const DAMAGED = "The gate's totals for this session were damaged or lost. Ask the user to start a new session.";

const totalsFile = (sessionDir: string, id: string) =>
  new GuardedStateFile<Totals>(
    sessionDir,
    `limit-${id}`,
    ({ done, open }) =>
      isObject(done) &&
      Object.values(done).every(Number.isFinite) &&
      Array.isArray(open) &&
      open.every((each) => isObject(each) && Number.isFinite(each.amount)),
  );

export function readTotals(sessionDir: string, id: string, { sum, per }: Limit): Totals | 'damaged' {
  const measure = canonical([sum ?? null, per]);
  const stored = totalsFile(sessionDir, id).read();
  return stored === 'damaged' || stored?.measure === measure ? stored : { measure, done: {}, open: [] };
}

/** So that 0.1 and 0.2 make 0.3. */
const add = (a: number, b: number) => Number((a + b).toPrecision(15));

const UNCOUNTABLE =
  'There is a limit on the number of such commands, and this line does not show how often it runs one. Run them one by one.';

/** How often each of the commands that these hits take may run. */
const timesOf = (hits: readonly Hit[], { line }: ToolCall) =>
  [...new Set(hits.map(({ at }) => at))].map((at) => line?.commands[at]?.times ?? 1);

/** A call's share, or why it cannot be told. A command that is repeated an unknown number of times has a share of one. */
function shareOf({ sum, per }: Limit, seen: ToolCall, hits: readonly Hit[]): Share | string {
  const { input } = seen;
  const { values, missing } = fieldValues(per, input);
  if (missing) return `This call must name its ${missing}, for which there is a limit.`;
  const amount = sum
    ? asNumber(valueAt(input, sum))
    : timesOf(hits, seen).reduce((total, times) => total + (Number.isFinite(times) ? times : 1), 0);
  if (amount !== undefined && Number.isFinite(amount)) return { group: canonical(values), amount: Math.max(0, amount) };
  return `This call's ${formatDotted(sum ?? [])} must be a number, because there is a limit on it.`;
}

/** A client reports no result for a call that another hook, a permission rule or the user has refused. */
function neverRan({ callId, turn, agent }: OpenShare, call: BuiltinCall): boolean {
  const isOfPastTurn = !agent && !call.input.agent_id && turn !== undefined && turn !== (turnOf(call) ?? turn);
  return isOfPastTurn || Boolean(callId && call.runtime.wasRefused?.(call.input, callId, agent));
}

export function describeTotal({ sum }: Limit, group: string): string {
  const whose = group === '{}' ? '' : ` for ${oneLine(maskText(group))}`;
  return `${sum ? `total of ${formatDotted(sum)}` : 'number of such calls'}${whose}`;
}

/**
 * Takes a call's share, and says why if that passes the limit. With `mayRun`, as when the user is asked, such a call has
 * its share too. The dispatch's own earlier share is given back, so a call can be judged again.
 */
export function takeShare(limit: Limit, seen: ToolCall, hits: readonly Hit[], mayRun: boolean) {
  const { call } = seen;
  const { sessionDir, id, dispatchId } = call;
  const stored = hits.length === 0 && readTotals(sessionDir, id, limit);
  if (typeof stored === 'object' && !stored.open.some((each) => each.dispatchId === dispatchId)) return undefined;
  return withSessionLock(sessionDir, (): string | undefined => {
    const totals = readTotals(sessionDir, id, limit);
    if (totals === 'damaged') return hits.length > 0 ? DAMAGED : undefined;
    let open = totals.open.filter((each) => each.dispatchId !== dispatchId);
    const share = hits.length > 0 ? shareOf(limit, seen, hits) : undefined;
    let why = typeof share === 'string' ? share : undefined;
    if (typeof share === 'object') {
      const { group, amount } = share;
      const soFar = () =>
        open.reduce((total, each) => (each.group === group ? add(total, each.amount) : total), totals.done[group] ?? 0);
      if (add(soFar(), amount) > limit.max) open = open.filter((each) => !neverRan(each, call));
      const total = add(soFar(), amount);
      if (total > limit.max)
        why = `This call would bring the session's ${describeTotal(limit, group)} from ${soFar()} to ${total}, and the limit is ${limit.max}.`;
      else if (!limit.sum && !timesOf(hits, seen).every(Number.isFinite)) why = UNCOUNTABLE;
      const [callId, agent] = ['tool_use_id', 'agent_id'].map((field) => textField(call.input, field));
      if (!call.blocked && (!why || mayRun))
        open = [...open, { ...share, dispatchId, callId, turn: turnOf(call), agent }];
    }
    if (canonical(open) !== canonical(totals.open)) totalsFile(sessionDir, id).write({ ...totals, open });
    return why;
  });
}

/** Turns the share of a call that has ended into a part of the total, or gives it back. */
export async function settleShare(limit: Limit, seen: ToolCall, hits: readonly Hit[]): Promise<void> {
  const { sessionDir, id, input } = seen.call;
  const share = shareOf(limit, seen, hits);
  if (typeof share === 'string') return;
  const { group, amount } = share;
  await withSessionLock(sessionDir, () => {
    const totals = readTotals(sessionDir, id, limit);
    if (totals === 'damaged') return;
    // Not every client gives a call an id.
    const callId = textField(input, 'tool_use_id');
    const own = totals.open.find((each) => each.callId === callId && each.group === group && each.amount === amount);
    const counted = hits.some((hit) => mayHaveWorked(hit, seen)) && { [group]: add(totals.done[group] ?? 0, amount) };
    const open = totals.open.filter((each) => each !== own);
    totalsFile(sessionDir, id).write({ ...totals, done: { ...totals.done, ...counted }, open });
  });
}
