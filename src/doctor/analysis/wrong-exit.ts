// An exit that is meant to refuse, with a code that does not block.

import { rulesOf } from '../../model/events.js';
import { warningsIn } from '../code-findings.js';
import { eventNameFor, protocolOf } from '../hooks.js';
import type { RuleFinding } from '../rule.js';
import { guardsCall, howToBlock, refusalIn, refuses } from './blocking.js';
import { type HookCode, looksUp } from './hook-code.js';
import { exitAfter, OWN_FAILURE } from './messages.js';
import { type Code, type Exit, linesUpTo } from './scripts/code.js';
import { blocksInTrap, callerMayBlock, exitsByFunctions } from './shell-exits.js';

export const ONLY_WARNS = /\b(not|non)[- ]?blocking\b|\badvisory\b/i;
/** Signs that a branch deals with an error of the hook's own, not with a call that it refuses. */
const ERROR_HANDLING =
  /\b(except|catch|rescue|err != nil|command -v|which|usage|not (found|installed)|invalid|bad|empty|pars(e|ing)|required|missing|cd|source|mkdir|isinstance|typeof|is None)\b|-z |! -[a-z] |["'] not in \w+:|if \(?(not |!)[\w.]+[:)]/i;
const ANNOUNCES = /^[^\w\n]{0,6}(blocked|denied|refused|rejected)\b/i;
const ANY_DECISION = /\bdecision\b|permissionDecision|\b(continue|permission)\\?["']?\]?\s*[:=]/;
const NAMES_THE_CALL = /TOOL_(INPUT|ARGS)|^CLAUDE_FILE_PATHS?$/;
const EXIT_TWO = 'Exit 2, with the reason on stderr.';

function mayBlock({ all, hook }: HookCode): boolean {
  const { blocksWith } = protocolOf(hook);
  return all.some(
    ({ exits, bare, parseError }) =>
      parseError || ANY_DECISION.test(bare) || exits.some(({ code }) => code === undefined || blocksWith(code)),
  );
}

/** What was last printed before this place, on the way to it. */
function lastWords({ prints, bare, language }: Code, offset: number): string[] {
  const said = prints.filter(
    ({ start, end, leadsTo }) =>
      start < offset && bare.slice(end, offset).split('\n').length <= 4 && (language === 'shell' || leadsTo(offset)),
  );
  return [...said.map(({ words }) => words), linesUpTo(bare, offset, language === 'other' ? 4 : 1)];
}

export const saysNo = (code: Code, offset: number) => lastWords(code, offset).some(refuses);

/** Most clients honour a reply whatever the exit code. */
export function followsRefusal({ replies, bare }: Code, offset: number): boolean {
  const starts = replies.flatMap((reply) =>
    refusalIn(reply) === undefined ? [] : (reply.print?.start ?? reply.start),
  );
  return starts.some((start) => start < offset && bare.slice(start, offset).split('\n').length <= 16);
}

/** Whether an exit is the one that a run takes after it has printed a refusal. */
const endsRefusal = (exit: Exit, code: Code) =>
  code.replies.some((reply) => refusalIn(reply) && reply.print && exitAfter(reply.print.start, code) === exit);

/** The code from the test that leads to this place. */
function branchOf({ bare }: Code, offset: number): string {
  const lines = linesUpTo(bare, offset, 5);
  const before = lines.slice(0, lines.lastIndexOf('\n') + 1 + offset - (bare.lastIndexOf('\n', offset) + 1));
  return lines.slice([...before.matchAll(/\b(if|elif|unless|except|catch|rescue)\b/g)].at(-1)?.index ?? 0);
}

const FINDS_FAULT =
  /(?<![a-z])(fail(s|ed|ing|ures?)?|errors|violations?|issues|problems|fix|must|blocking|detected)(?![a-z])|❌|✗|🚨|失败|失敗|실패/i;

/** Whether an exit reports a fault that the hook has found, and not an error of its own. */
export function failsOnPurpose({ code: status, start, inHandler, isIndirect }: Exit, code: Code): boolean {
  if (!status || inHandler || isIndirect) return false;
  const said = code.prints.filter((print) => print.start < start && exitAfter(print.start, code)?.start === start);
  const branch = branchOf(code, start);
  const text = [branch, ...said.slice(-8).map(({ words }) => words)].join('\n');
  return said.length > 0 && FINDS_FAULT.test(text) && !ERROR_HANDLING.test(branch) && !OWN_FAILURE.test(text);
}

/** A guard means to examine the call also where it looks for it in the wrong place. */
function examinesCall(hookCode: HookCode): boolean {
  const { hook, own } = hookCode;
  const sent = protocolOf(hook).inputFields(hook.event);
  const keys = ['tool_input', 'prompt', 'command', 'file_path'].filter((key) => looksUp(hookCode, key));
  if (!guardsCall(hook)) return keys.some((key) => sent.includes(key));
  return keys.length > 0 || own.some(({ variables }) => variables.some(({ name }) => NAMES_THE_CALL.test(name)));
}

function isRefusal(exit: Exit, code: Code, hookCode: HookCode, canBlock: boolean): boolean {
  const { code: status, start, inHandler, isIndirect } = exit;
  const { hook } = hookCode;
  const { blocksWith, dropsReplyOnFailure } = protocolOf(hook);
  if (status === undefined || blocksWith(status)) return false;
  if (followsRefusal(code, start)) return Boolean(dropsReplyOnFailure) && status > 0 && endsRefusal(exit, code);
  if (status === 0) return !canBlock && guardsCall(hook) && saysNo(code, start);
  if (saysNo(code, start)) return true;
  if (canBlock || inHandler || isIndirect || rulesOf(hook.event).loops) return false;
  if (lastWords(code, start).some((text) => ONLY_WARNS.test(text))) return false;
  if (guardsCall(hook) && failsOnPurpose(exit, code)) return true;
  // A hook that examines the call, has no way to block and fails on purpose is meant to block, whatever its message
  // says.
  return examinesCall(hookCode) && !ERROR_HANDLING.test(branchOf(code, start));
}

export function wrongExit(hookCode: HookCode): RuleFinding[] {
  const { hook, own } = hookCode;
  const decides = guardsCall(hook) || ['UserPromptSubmit', 'Stop', 'SubagentStop'].includes(hook.event);
  if (hook.failClosed || !decides) return [];
  if (blocksInTrap(hookCode)) return [];
  const canBlock = mayBlock(hookCode);
  for (const code of own) {
    const exit = [...code.exits, ...exitsByFunctions(code, hookCode)].find(
      (each) => isRefusal(each, code, hookCode, canBlock) && !callerMayBlock(each, code, hookCode),
    );
    if (exit) {
      const blocks = protocolOf(hook).blocksOn(hook.event);
      const why = blocks ? 'only exit code 2 blocks' : `no exit code blocks on ${eventNameFor(hook, hook.event)}`;
      const problem = `refuses with exit code ${exit.code}, but ${why}, so the agent goes ahead`;
      return warningsIn(hook, code, [{ start: exit.start, problem, fix: blocks ? EXIT_TWO : howToBlock(hook) }]);
    }
    const announced =
      canBlock || rulesOf(hook.event).loops ? undefined : code.prints.find(({ words }) => ANNOUNCES.test(words));
    if (announced) {
      const problem =
        'says that it blocks, but never exits with code 2 or replies with a decision, so the agent goes ahead';
      return warningsIn(hook, code, [{ start: announced.start, problem, fix: EXIT_TWO }]);
    }
  }
  return [];
}
