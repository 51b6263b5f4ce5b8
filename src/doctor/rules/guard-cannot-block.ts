import { rulesOf } from '../../model/events.js';
import { type BlockSite, firstBlock, refusalIn } from '../analysis/blocking.js';
import { type HookCode, hookCodes } from '../analysis/hook-code.js';
import { exitLostInPipeline, lostStatus } from '../analysis/shell-exits.js';
import { followsRefusal, saysNo, wrongExit } from '../analysis/wrong-exit.js';
import { type CodeFlaw, placeIn, warningsIn } from '../code-findings.js';
import { about, eventNameFor, protocolOf } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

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
  const looksAtResult = all.some(
    ({ bare, runs }) =>
      bare.includes('tool_response') || runs.some(({ words }) => /^git (log|show)\b/.test(words.join(' '))),
  );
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
