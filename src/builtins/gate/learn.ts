// What opens a gate, and what closes it again.

import { matches } from '../../model/matcher.js';
import { pass, textField, type Verdict } from '../../model/verdict.js';
import { withSessionLock } from '../../store/lock.js';
import { sameValue } from '../../support/json.js';
import { fieldValues } from '../calls/conditions.js';
import { describeCall, describePatterns } from '../calls/describe.js';
import { findHits, type Hit, resultHolds, type ToolCall, whyNotCounted } from '../calls/match.js';
import { resultOf } from '../calls/result.js';
import { rememberStart } from '../calls/start-folder.js';
import { DAMAGED, emptyGate, type GateRules, type GateState, gateFile, readGate } from './state.js';
import { madeAt, storedTree, treeAt, treesOf, treesResetBy } from './work-trees.js';

const PASSES_KEPT = 500;
const CALLS_KEPT = 100;

interface Attempt {
  at: number;
  /** Why it does not count. */
  why?: string;
  tree: string;
}

/** Changes the state under the lock. Damaged state starts again closed, so the prerequisite is the way out. */
function update(rules: GateRules, { call }: ToolCall, change: (state: GateState) => GateState): Promise<GateState> {
  return withSessionLock(call.sessionDir, () => {
    const file = gateFile(call.sessionDir, call.id);
    const stored = readGate(call.sessionDir, call.id, rules);
    if (stored === 'damaged') file.remove();
    const state = change(stored === 'damaged' ? { ...emptyGate(rules), remark: DAMAGED } : stored);
    file.write(state);
    return state;
  });
}

/** A line that fails may have made its edits. Where the gate would not be told of that, it closes before the line runs. */
function resetsNow({ resetBy }: GateRules, seen: ToolCall): Hit[] {
  const { id, chains, blocked } = seen.call;
  const hearsFailure = chains.PostToolUseFailure?.some((step) => step.id === id && matches(step.match, seen.tool));
  return seen.line && !hearsFailure && !blocked ? findHits(resetBy, seen).filter(({ pattern }) => !pattern.result) : [];
}

/** Notes what the gate will need to know when a call that goes ahead has ended. */
export async function noteStart(rules: GateRules, seen: ToolCall, isGuarded: boolean): Promise<void> {
  const { input } = seen.call;
  if (rules.until.length === 0) return;
  await rememberStart(seen.call);
  // A guarded call is judged again if a later hook rewrites it, and must then find the gate as it was.
  const resets = isGuarded ? [] : resetsNow(rules, seen);
  if (resets.length > 0) await update(rules, seen, (state) => withReset(state, seen, resets));
  const callId = textField(input, 'tool_use_id');
  const own = callId && rules.resetBy.length > 0 ? findHits(rules.until, seen) : [];
  const trees = [...new Set(own.flatMap((hit) => treesOf(hit, seen)))];
  if (!callId || trees.length === 0) return;
  await update(rules, seen, (state) => {
    const running = [...state.running.filter((other) => other !== callId), callId].slice(-CALLS_KEPT);
    const known = { ...state.runningIn, [callId]: trees.map((tree) => storedTree(tree, seen.call)) };
    return {
      ...state,
      running,
      runningIn: Object.fromEntries(Object.entries(known).filter(([id]) => running.includes(id))),
      overtaken: state.overtaken.filter((other) => other !== callId),
    };
  });
}

function withPrerequisite(state: GateState, rules: GateRules, seen: ToolCall, { why, tree }: Attempt): GateState {
  const call = describeCall(seen);
  const callId = textField(seen.call.input, 'tool_use_id') ?? '';
  const { values, missing } = fieldValues(
    rules.same,
    rules.same.length > 0 ? resultOf(seen.call.input) : null,
    seen.input,
  );
  const problem =
    why ??
    (state.overtaken.includes(callId) ? 'the gate was reset while it ran' : missing && `its result had no ${missing}`);
  if (problem) return { ...state, remark: `The last attempt did not count, because ${problem}.` };
  const others = state.passes.filter(
    (each) => !sameValue(each.values, values) || treeAt(each.tree, seen.call) !== tree,
  );
  const own = { time: new Date().toISOString(), call, values, tree: storedTree(tree, seen.call), made: madeAt(tree) };
  const passes = [...others, own].slice(-PASSES_KEPT);
  return { ...state, passes, remark: undefined };
}

function resetRemark(resets: readonly Hit[]): string {
  const sure = resets.find(({ doubt, guess }) => !doubt && !guess);
  const what = describePatterns((sure ? [sure] : resets.slice(0, 1)).map(({ pattern }) => pattern));
  if (sure) return `It was open until ${what} closed it again.`;
  return `It was open until a call closed it again. That is a guess: the call may have been ${what}.`;
}

function withReset(state: GateState, seen: ToolCall, resets: readonly Hit[]): GateState {
  if (resets.length === 0) return state;
  const own = textField(seen.call.input, 'tool_use_id');
  const trees = treesResetBy(resets, seen);
  const isReset = (tree: string | undefined) => trees?.includes(treeAt(tree, seen.call)) ?? true;
  const passes = state.passes.filter(({ tree }) => !isReset(tree));
  const overtaken = state.running.filter((id) => id !== own && (state.runningIn?.[id]?.some(isReset) ?? true));
  return {
    ...state,
    passes,
    running: state.running.filter((id) => !overtaken.includes(id)),
    overtaken: [...state.overtaken, ...overtaken].slice(-CALLS_KEPT),
    remark: passes.length < state.passes.length ? resetRemark(resets) : state.remark,
  };
}

/** For each work tree, the last attempt that counts, or else the first. They are in the line's order. */
function attemptsOf({ until }: GateRules, seen: ToolCall): Attempt[] {
  const best = new Map<string, Attempt>();
  for (const hit of findHits(until, seen)) {
    const [tree = '', other] = treesOf(hit, seen);
    const unclear = other && 'the work tree that it ran in cannot be told from the line';
    const why = whyNotCounted(hit, seen, { inAnyRepository: true }) ?? unclear;
    if (!why || !best.has(tree)) best.set(tree, { at: hit.at, why, tree });
  }
  return [...best.values()].sort((a, b) => a.at - b.at);
}

export async function learn(rules: GateRules, seen: ToolCall): Promise<Verdict> {
  const { sessionDir, id, input } = seen.call;
  const attempts = attemptsOf(rules, seen);
  const resets = findHits(rules.resetBy, seen).filter((hit) => resultHolds(hit, seen) !== 'no');
  if (attempts.length + resets.length === 0) return pass(`This call changes nothing for the gate "${id}".`);
  try {
    const { passes, remark } = await update(rules, seen, (stored) => {
      let state = withReset(stored, seen, resets);
      for (const attempt of attempts) {
        const later = resets.filter(({ at }) => at > attempt.at);
        state = withReset(withPrerequisite(state, rules, seen, attempt), seen, later);
      }
      return { ...state, running: state.running.filter((other) => other !== input.tool_use_id) };
    });
    return pass(`The gate "${id}" is now ${passes.length > 0 ? 'open' : 'closed'}. ${remark ?? ''}`.trim());
  } catch (error) {
    // A reset that cannot be written must still close the gate, and removing a file needs no free space.
    if (resets.length > 0) gateFile(sessionDir, id).remove();
    throw error;
  }
}
