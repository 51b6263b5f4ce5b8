import { matches } from '../../model/matcher.js';
import { mergeVerdicts, pass, textField, type Verdict } from '../../model/verdict.js';
import { withSessionLock } from '../../store/lock.js';
import { formatDotted } from '../../support/dotted.js';
import { canonical, type Json, type JsonObject, sameValue, valueAt } from '../../support/json.js';
import { maskSecrets } from '../../support/secrets.js';
import { oneLine } from '../../support/text.js';
import { describeCondition, isPresent } from '../calls/conditions.js';
import { describeCall, describePatterns } from '../calls/describe.js';
import { findHits, type Hit, isCovered, readCall, resultHolds, type ToolCall, whyNotCounted } from '../calls/match.js';
import { resultOf } from '../calls/result.js';
import { rememberStart } from '../calls/start-folder.js';
import { refuse } from '../refusals.js';
import type { BuiltinRun } from '../types.js';
import { emptyGate, type GateRules, type GateState, gateFile, readGate } from './state.js';

const PASSES_KEPT = 500;
const CALLS_KEPT = 100;
const READABLE_LENGTH = 160;
const DAMAGED = "The gate's record of this session was damaged or lost, so earlier calls no longer count.";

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

/** The `same` fields, each from the first source that has it. 7 and "7" are one id, but "007" is another. */
function valuesIn({ same }: GateRules, ...sources: (Json | undefined)[]) {
  const values: JsonObject = {};
  for (const field of same) {
    const value = sources.map((source) => valueAt(source, field)).find((found) => found !== undefined);
    if (!isPresent(value)) return { values, missing: formatDotted(field) };
    values[formatDotted(field)] = typeof value === 'object' ? canonical(value) : String(value);
  }
  return { values };
}

/** Why the gate is closed to this call, in sentences. Undefined when it is open. */
function whyClosed(rules: GateRules, seen: ToolCall, hits: readonly Hit[]): (string | undefined)[] | undefined {
  if (rules.until.length === 0) {
    const met = hits.flatMap(({ pattern, doubt }) => (doubt ? [] : (pattern.input ?? []))).map(describeCondition);
    return met.length > 0 ? [`This call has ${[...new Set(met)].join(' and ')}.`] : [];
  }
  const state = readGate(seen.call.sessionDir, seen.call.id, rules);
  const needed = `It opens once this has succeeded: ${describePatterns(rules.until)}.`;
  if (state === 'damaged') return [DAMAGED, needed];
  const isBefore = (other: Hit) => other.at >= 0 && hits.some(({ at }) => other.at < at);
  if (state.passes.length === 0) {
    const own = findHits(rules.until, seen);
    const isCircular = own.length > 0 && own.every(({ at }) => hits.some((hit) => hit.at === at));
    const advice = isCircular
      ? 'This call is both blocked and the prerequisite. Ask the user to narrow "block" in the baseline.'
      : 'Run that in a call of its own, before this one.';
    return [needed, state.remark, own.length > 0 ? advice : undefined];
  }
  const { values, missing } = valuesIn(rules, seen.input);
  if (missing) return [`This call must name the ${missing} that was verified.`];
  if (!state.passes.some((each) => sameValue(each.values, values)))
    return [`Nothing has been verified for ${oneLine(JSON.stringify(maskSecrets(values)))}.`, needed, state.remark];
  const undone = findHits(rules.resetBy, seen).some(isBefore);
  return undone ? ['An earlier command of this line closes the gate again. Run them separately.', needed] : undefined;
}

/** Why an open gate will have closed by the time that this call runs. */
async function whyClosing({ resetBy, until }: GateRules, { call }: ToolCall): Promise<string[] | undefined> {
  if (resetBy.length === 0 || call.isTest) return undefined;
  for (const other of (await call.runtime.simultaneousCalls?.(call.input)) ?? []) {
    const seen = await readCall({ ...call, input: { ...call.input, ...other } }, resetBy);
    if (findHits(resetBy, seen).some(({ pattern }) => !pattern.result))
      return [
        'Another call of this message closes the gate again. Send this one in a message of its own.',
        `It opens once this has succeeded: ${describePatterns(until)}.`,
      ];
  }
  return undefined;
}

/** A pattern that blocks a whole tool leaves the prerequisite out, or the gate could never open. */
function blockedParts({ block, until }: GateRules, seen: ToolCall): Hit[] {
  const hits = findHits(block, seen);
  const narrow = hits.filter(({ pattern }) => pattern.commands || pattern.paths || pattern.input);
  if (narrow.length === hits.length) return hits;
  const own = findHits(until, seen).filter(({ doubt }) => !doubt);
  return own.length > 0 && isCovered(seen, own) ? narrow : hits;
}

/** Denies, asks or warns. */
async function object(rules: GateRules, seen: ToolCall, why: string): Promise<Verdict> {
  const { id, note } = seen.call;
  if (rules.ask) return { decision: 'ask', reasons: [`The gate "${id}" asks the user: ${why}`] };
  if (!rules.warn) return refuse(seen, [`Blocked by the gate "${id}":`, why]);
  note('warned of a call that it would have blocked');
  return {
    contexts: [`The gate "${id}" lets this call run, but warns: ${why}`],
    messages: [`hookctl: the gate "${id}" would have blocked ${describeCall(seen)}. ${why}`],
  };
}

/** A line that fails may have made its edits. Where the gate would not hear of that, it closes before the line runs. */
function resetsNow({ resetBy }: GateRules, seen: ToolCall): Hit[] {
  const { id, chains, blocked } = seen.call;
  const hearsFailure = chains.PostToolUseFailure?.some((step) => step.id === id && matches(step.match, seen.tool));
  return seen.line && !hearsFailure && !blocked ? findHits(resetBy, seen).filter(({ pattern }) => !pattern.result) : [];
}

/** Notes what the gate will need to know when a call that goes ahead has ended. */
async function noteStart(rules: GateRules, seen: ToolCall, isGuarded: boolean): Promise<void> {
  const { input } = seen.call;
  if (rules.until.length === 0) return;
  await rememberStart(seen.call);
  // A guarded call is judged again if a later hook rewrites it, and must then find the gate as it was.
  const resets = isGuarded ? [] : resetsNow(rules, seen);
  if (resets.length > 0) await update(rules, seen, (state) => withReset(state, seen, resets));
  const callId = textField(input, 'tool_use_id');
  if (callId && rules.resetBy.length > 0 && findHits(rules.until, seen).length > 0) {
    await update(rules, seen, (state) => ({
      ...state,
      running: [...state.running, callId].slice(-CALLS_KEPT),
      overtaken: state.overtaken.filter((other) => other !== callId),
    }));
  }
}

async function decide(rules: GateRules, seen: ToolCall): Promise<Verdict> {
  const { id } = seen.call;
  const hits = blockedParts(rules, seen);
  const closed = hits.length > 0 && (whyClosed(rules, seen, hits) ?? (await whyClosing(rules, seen)));
  if (!closed || rules.warn) await noteStart(rules, seen, hits.length > 0);
  if (closed) {
    // Under a line that cannot be parsed, the gate's own reason would accuse the model of something else.
    const sentences = seen.line?.error && hits[0]?.doubt ? [hits[0].doubt] : [rules.reason, hits[0]?.doubt, ...closed];
    const said =
      sentences.filter(Boolean).join(' ') ||
      `This is ${describePatterns(hits.slice(0, 1).map(({ pattern }) => pattern))}.`;
    const why = hits.every(({ guess }) => guess) ? `${said} ${hits[0]?.guess}` : said;
    const messages = closed.includes(DAMAGED)
      ? [`hookctl: the gate "${id}" has lost its record of this session, so it is closed again.`]
      : [];
    return mergeVerdicts([await object(rules, seen, why), { messages }]);
  }
  if (hits.length > 0) return pass(`The gate "${id}" is open: ${describePatterns(rules.until)} has succeeded.`);
  const blocked = describePatterns(rules.block);
  const why = blocked.length <= READABLE_LENGTH ? `It blocks only ${blocked}.` : 'No pattern under "block" matches it.';
  return pass(`The gate "${id}" lets this call pass. ${why}`);
}

function withPrerequisite(state: GateState, rules: GateRules, seen: ToolCall, why: string | undefined): GateState {
  const call = describeCall(seen);
  const callId = textField(seen.call.input, 'tool_use_id') ?? '';
  const { values, missing } = valuesIn(rules, rules.same.length > 0 ? resultOf(seen.call.input) : null, seen.input);
  const problem =
    why ??
    (state.overtaken.includes(callId) ? 'the gate was reset while it ran' : missing && `its result had no ${missing}`);
  if (problem) return { ...state, remark: `The last attempt did not count, because ${problem}.` };
  const others = state.passes.filter((each) => !sameValue(each.values, values));
  const passes = [...others, { time: new Date().toISOString(), call, values }].slice(-PASSES_KEPT);
  return { ...state, passes, remark: undefined };
}

function resetRemark(resets: readonly Hit[]): string {
  const sure = resets.find(({ doubt, guess }) => !doubt && !guess);
  const what = describePatterns((sure ? [sure] : resets.slice(0, 1)).map(({ pattern }) => pattern));
  if (sure) return `It was open until ${what} closed it again.`;
  return `It was open until a call closed it again. That is a guess: the call may have been ${what}.`;
}

function withReset(state: GateState, seen: ToolCall, resets: readonly Hit[]): GateState {
  const own = textField(seen.call.input, 'tool_use_id');
  return {
    ...state,
    passes: [],
    running: [],
    overtaken: [...state.overtaken, ...state.running.filter((id) => id !== own)].slice(-CALLS_KEPT),
    remark: state.passes.length > 0 ? resetRemark(resets) : state.remark,
  };
}

async function learn(rules: GateRules, seen: ToolCall): Promise<Verdict> {
  const attempts = findHits(rules.until, seen).map((hit) => ({ at: hit.at, why: whyNotCounted(hit, seen) }));
  const attempt = attempts.findLast(({ why }) => !why) ?? attempts[0];
  const resets = findHits(rules.resetBy, seen).filter((hit) => resultHolds(hit, seen) !== 'no');
  if (!attempt && resets.length === 0) return pass(`This call changes nothing for the gate "${seen.call.id}".`);
  try {
    const { passes, remark } = await update(rules, seen, (stored) => {
      const cleared = resets.length > 0 ? withReset(stored, seen, resets) : stored;
      if (!attempt) return cleared;
      const state = withPrerequisite(cleared, rules, seen, attempt.why);
      const later = resets.filter(({ at }) => at > attempt.at);
      return later.length > 0 ? withReset(state, seen, later) : state;
    });
    return pass(`The gate "${seen.call.id}" is now ${passes.length > 0 ? 'open' : 'closed'}. ${remark ?? ''}`.trim());
  } catch (error) {
    // A reset that cannot be written must still close the gate, and removing a file needs no free space.
    if (resets.length > 0) gateFile(seen.call.sessionDir, seen.call.id).remove();
    throw error;
  }
}

export const runGate: BuiltinRun<GateRules> = async (rules, call) => {
  const isBefore = call.event === 'PreToolUse';
  const seen = await readCall(call, [...(isBefore ? rules.block : []), ...rules.until, ...rules.resetBy]);
  return isBefore ? decide(rules, seen) : learn(rules, seen);
};
