import { rulesOf } from '../../model/events.js';
import { type BlockSite, firstBlock, guardsCall, howToBlock, refusalIn, refuses } from '../analysis/blocking.js';
import { type HookCode, hookCodes, looksUp } from '../analysis/hook-code.js';
import { exitAfter } from '../analysis/messages.js';
import { type Code, type Exit, linesUpTo } from '../analysis/scripts/code.js';
import {
  blocksInTrap,
  callerMayBlock,
  exitLostInPipeline,
  exitsByFunctions,
  lostStatus,
} from '../analysis/shell-exits.js';
import { type CodeFlaw, placeIn, warningsIn } from '../code-findings.js';
import { about, eventNameFor, protocolOf } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

const ONLY_WARNS = /\b(not|non)[- ]?blocking\b|\badvisory\b/i;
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

const saysNo = (code: Code, offset: number) => lastWords(code, offset).some(refuses);

/** Most clients honour a reply whatever the exit code. */
function followsRefusal({ replies, bare }: Code, offset: number): boolean {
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
  // A hook that examines the call, has no way to block and fails on purpose is meant to block, whatever its message
  // says.
  return examinesCall(hookCode) && !ERROR_HANDLING.test(branchOf(code, start));
}

function wrongExit(hookCode: HookCode): RuleFinding[] {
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

function caughtExit({ hook, own }: HookCode): RuleFinding[] {
  if (!protocolOf(hook).blocksOn(hook.event)) return [];
  const problem = 'exits with code 2 inside a try whose except catches that exit too, so nothing is blocked';
  const fix = 'Write "except Exception:", which lets an exit through.';
  return own.flatMap((code) => {
    const exit = code.exits.find((each) => each.code === 2 && each.isCaught && !followsRefusal(code, each.start));
    return exit ? warningsIn(hook, code, [{ start: exit.start, problem, fix }]) : [];
  });
}

function pipedExit(hookCode: HookCode): RuleFinding[] {
  const { hook, own } = hookCode;
  if (!protocolOf(hook).blocksOn(hook.event)) return [];
  const problem =
    'exits inside a pipeline, which ends only that part of it, so the script goes on and nothing is blocked';
  const fix = 'Feed the loop without a pipe, as in: done < <(COMMAND)';
  return own.flatMap((code) => {
    const exit = exitLostInPipeline(code, hookCode);
    return exit ? warningsIn(hook, code, [{ start: exit.start, problem, fix }]) : [];
  });
}

/** `guard.sh || true`, `guard.sh | tee log` and `guard.sh &` all lose the guard's exit code. */
function swallowedExit({ hook, scripts, command, inline }: HookCode): RuleFinding[] {
  const script = scripts.find(({ exits }) => exits.some(({ code }) => code === 2));
  if (
    !script ||
    script.replies.some(refusalIn) ||
    !protocolOf(hook).blocksOn(hook.event) ||
    !command.traces[0].calls.includes(script.launch.call)
  )
    return [];
  const rest = command.code.slice(script.launch.call.end);
  const tail = /^\s*(\|\|\s*(true|:|exit 0|echo\b[^;&]*)\s*$|\|(?!\|).*|&\s*$|;\s*(true|exit 0)\s*$)/.exec(rest)?.[1];
  // After `exec`, nothing of the command is left to run.
  if (!tail || script.launch.call.values[0] === 'exec' || /\$\?|exit 2/.test(rest)) return [];
  const problem = `blocks with exit code 2, but "${tail.trim()}" after it hides that code, so nothing is ever blocked`;
  const fix = 'Make the script the last thing that the command runs.';
  return warningsIn(hook, inline, [{ start: script.launch.call.start, problem, fix }]);
}

function isNotAwaited({ hook: { event, fields }, events }: HookCode): boolean {
  if (!rulesOf(event).blocks) return false;
  if (event === 'PreToolUse') return fields.async === true || fields.asyncRewake === true;
  // Elsewhere, exit code 2 may be meant to wake the agent, or be for another of the code's events.
  return fields.async === true && fields.asyncRewake !== true && events.length === 1;
}

function wrongEvent({ hook, events, all }: HookCode, { code, start, byExit }: BlockSite): CodeFlaw | undefined {
  const { event } = hook;
  const { unmerged } = rulesOf(event);
  const blocks = protocolOf(hook).blocksOn(event);
  if (events.length > 1 || unmerged || (byExit && !saysNo(code, start))) return undefined;
  if (!blocks && (byExit || event !== 'PermissionRequest')) {
    const fix =
      event === 'PermissionRequest'
        ? 'Reply with hookSpecificOutput.decision.behavior "deny".'
        : `Block on ${eventNameFor(hook, 'PreToolUse')} or ${eventNameFor(hook, 'UserPromptSubmit')} instead.`;
    return { start, problem: `means to block, but that has no effect on ${eventNameFor(hook, event)}`, fix };
  }
  if (event !== 'PostToolUse' || !byExit) return undefined;
  const looksAtResult = all.some(({ bare }) => bare.includes('tool_response'));
  const looksAtCommand = /\bcommand\b/.test(code.bare.replaceAll('command -v', ''));
  if (looksAtResult || !looksAtCommand) return undefined;
  return {
    start,
    problem: `refuses a call on ${eventNameFor(hook, event)}, when the tool has already run`,
    fix: `Register it on ${eventNameFor(hook, 'PreToolUse')}.`,
  };
}

/** The code blocks as it should, but is registered so that this has no effect. */
function wrongRegistration(hookCode: HookCode): RuleFinding[] {
  const { hook } = hookCode;
  const block = firstBlock(hookCode);
  if (!block) return [];
  if (!isNotAwaited(hookCode)) return warningsIn(hook, block.code, [wrongEvent(hookCode, block)]);
  return [
    {
      severity: 'warning',
      message: `${hook.name} means to block, but it is async: the client does not wait for it, so it blocks nothing.`,
      fix: 'Remove "async".',
      ...about(hook, 'async'),
      excerpt: placeIn(hook, block.code, block.start).excerpt,
    },
  ];
}

export const guardCannotBlock = defineRule({
  id: 'guard-cannot-block',
  // A hook refuses with exit 1, is `async`, has its exit hidden by `|| true` or caught by a bare `except:`, exits only
  // a part of a pipeline, tests a `$?` that is always 0, or is on an event that cannot block. Exit 1 is no finding
  // where a trap or a caller may turn it into a block.
  description: 'A hook means to block, and cannot',
  check: (context) =>
    hookCodes(context).flatMap((hookCode) => [
      ...wrongExit(hookCode),
      ...caughtExit(hookCode),
      ...pipedExit(hookCode),
      ...hookCode.own.flatMap((code) => warningsIn(hookCode.hook, code, [lostStatus(code, hookCode)])),
      ...swallowedExit(hookCode),
      ...wrongRegistration(hookCode),
    ]),
});
