// A gate's answer to a call that is about to run.

import { mergeVerdicts, pass, type Verdict } from '../../model/verdict.js';
import { type JsonObject, sameValue } from '../../support/json.js';
import { displayPath } from '../../support/paths.js';
import { maskSecrets } from '../../support/secrets.js';
import { oneLine } from '../../support/text.js';
import { describeCondition, fieldValues } from '../calls/conditions.js';
import { describeCall, describePatterns } from '../calls/describe.js';
import { findHits, type Hit, isCovered, readCall, type ToolCall } from '../calls/match.js';
import { refuse } from '../refusals.js';
import { noteStart } from './learn.js';
import { takeShare } from './limit.js';
import { DAMAGED, type GateRules, readGate } from './state.js';
import { changedSince } from './unseen-changes.js';
import { madeAt, treeAt, treesOf, treesResetBy } from './work-trees.js';

const READABLE_LENGTH = 160;

/** Why the gate is closed to this call, in sentences. Undefined when it is open. */
async function whyClosed(
  rules: GateRules,
  seen: ToolCall,
  hits: readonly Hit[],
): Promise<(string | undefined)[] | undefined> {
  if (rules.until.length === 0) {
    if (rules.limit) return hits.some(({ isUnread }) => isUnread) ? [] : undefined;
    const met = hits.flatMap(({ pattern, doubt }) => (doubt ? [] : (pattern.input ?? []))).map(describeCondition);
    return met.length > 0 ? [`This call has ${[...new Set(met)].join(' and ')}.`] : [];
  }
  const state = readGate(seen.call.sessionDir, seen.call.id, rules);
  const needed = `It opens once this has succeeded: ${describePatterns(rules.until)}.`;
  if (state === 'damaged') return [DAMAGED, needed];
  if (state.passes.length === 0) {
    const own = findHits(rules.until, seen);
    const isCircular = own.length > 0 && own.every(({ at }) => hits.some((hit) => hit.at === at));
    const advice = isCircular
      ? 'This call is both blocked and the prerequisite. Ask the user to narrow "block" in the baseline.'
      : 'Run that in a call of its own, before this one.';
    return [needed, state.remark, own.length > 0 ? advice : undefined];
  }
  const { values, missing } = fieldValues(rules.same, seen.input);
  if (missing) return [`This call must name the ${missing} that was verified.`];
  const passes = state.passes.filter((each) => sameValue(each.values, values));
  if (passes.length === 0)
    return [`Nothing has been verified for ${oneLine(JSON.stringify(maskSecrets(values)))}.`, needed, state.remark];
  const trees = new Set(hits.flatMap((hit) => treesOf(hit, seen)));
  const passIn = (tree: string) =>
    passes.findLast(({ tree: own, made }) => treeAt(own, seen.call) === tree && (!made || made === madeAt(tree)));
  const untested = [...trees].find((tree) => !passIn(tree));
  if (untested) {
    const where = displayPath(untested, '/');
    return [`It is open only for another work tree, and this call may be for ${where}.`, needed, 'Run that there.'];
  }
  const last = hits.reduce((latest, { at }) => Math.max(latest, at), 0);
  const earlier = findHits(rules.resetBy, seen).filter(({ at }) => at >= 0 && at < last);
  const undone = earlier.length > 0 && (treesResetBy(earlier, seen)?.some((tree) => trees.has(tree)) ?? true);
  if (undone) return ['An earlier command of this line closes the gate again. Run them separately.', needed];
  for (const tree of trees) {
    const file = await changedSince(passIn(tree)?.time ?? '', tree, rules.resetBy, seen.call);
    if (file) return [`It was open until ${displayPath(file, seen.call.project)} changed.`, needed];
  }
  return undefined;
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
export function blockedParts({ block, until }: GateRules, seen: ToolCall): Hit[] {
  const hits = findHits(block, seen);
  const narrow = hits.filter(({ pattern }) => pattern.commands || pattern.paths || pattern.input);
  if (narrow.length === hits.length) return hits;
  const own = findHits(until, seen).filter(({ doubt }) => !doubt);
  return own.length > 0 && isCovered(seen, own) ? narrow : hits;
}

/** For each call that cannot be read, the first gate that denied it for that, and in which words. */
const firstDenials = new WeakMap<JsonObject, { id: string; why: string }>();

function isRepeated({ ask, warn }: GateRules, { call: { id }, input }: ToolCall, why: string): boolean {
  if (ask || warn) return false;
  const first = firstDenials.get(input) ?? { id, why };
  firstDenials.set(input, first);
  return first.id !== id && first.why === why;
}

/** Denies, asks or warns. */
async function enforce(rules: GateRules, seen: ToolCall, why: string): Promise<Verdict> {
  const { id, note } = seen.call;
  if (rules.ask) return { decision: 'ask', reasons: [`The gate "${id}" asks the user: ${why}`] };
  if (!rules.warn) return refuse(seen, [`Blocked by the gate "${id}":`, why]);
  note('warned of a call that it would have blocked');
  return {
    contexts: [`The gate "${id}" lets this call run, but warns: ${why}`],
    messages: [`hookctl: the gate "${id}" would have blocked ${describeCall(seen)}. ${why}`],
  };
}

export async function decide(rules: GateRules, seen: ToolCall): Promise<Verdict> {
  const { id } = seen.call;
  const hits = blockedParts(rules, seen);
  const shut = hits.length > 0 && ((await whyClosed(rules, seen, hits)) ?? (await whyClosing(rules, seen)));
  if (!shut || rules.warn) await noteStart(rules, seen, hits.length > 0);
  const mayRun = Boolean(rules.ask || rules.warn);
  const over = rules.limit && (await takeShare(rules.limit, seen, shut && !mayRun ? [] : hits, mayRun));
  const closed = shut || (over && [over]);
  if (closed) {
    // Under a line that cannot be parsed, the gate's own reason would accuse the model of something else.
    const sentences = hits[0]?.isUnread ? [hits[0].doubt] : [rules.reason, hits[0]?.doubt, ...closed];
    const said =
      sentences.filter(Boolean).join(' ') ||
      `This is ${describePatterns(hits.slice(0, 1).map(({ pattern }) => pattern))}.`;
    const file = hits[0]?.file && `It would change ${displayPath(hits[0].file, seen.call.project)}.`;
    const why = [said, file, hits.every(({ guess }) => guess) && hits[0]?.guess].filter(Boolean).join(' ');
    if (hits[0]?.isUnread && isRepeated(rules, seen, why)) return { decision: 'deny' };
    const messages = closed.includes(DAMAGED)
      ? [`hookctl: the gate "${id}" has lost its record of this session, so it is closed again.`]
      : [];
    return mergeVerdicts([await enforce(rules, seen, why), { messages }]);
  }
  if (hits.length > 0 && rules.limit) return pass(`This call is within the limit of the gate "${id}".`);
  if (hits.length > 0) return pass(`The gate "${id}" is open: ${describePatterns(rules.until)} has succeeded.`);
  const blocked = describePatterns(rules.block);
  const why = blocked.length <= READABLE_LENGTH ? `It blocks only ${blocked}.` : 'No pattern under "block" matches it.';
  return pass(`The gate "${id}" lets this call pass. ${why}`);
}
