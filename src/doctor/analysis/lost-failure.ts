// A hook that finds a fault in the agent's work, and has no way at all to say so. This is judged on the hook's whole code,
// so it does not matter which function prints, or how the exit code is passed on.

import { rulesOf } from '../../model/events.js';
import type { CodeFlaw } from '../code-findings.js';
import { eventNameFor, protocolOf } from '../hooks.js';
import { checkName, checksIn } from './checks.js';
import { type HookCode, isFirstOfPeers, isOnKnownEvent } from './hook-code.js';
import { howToBeHeard, mayReply } from './messages.js';
import type { Code, ProgramRun } from './scripts/code.js';
import { streamOf } from './scripts/shell.js';
import { failsOnPurpose, ONLY_WARNS } from './wrong-exit.js';

const AFTER_WORK = /^(PreToolUse|PostToolUse|Stop|SubagentStop|TaskCompleted|afterFileEdit)$/;
/** A comment says that exit 1 is the warning, and so that nothing is to be blocked. */
const WARNS_BY_EXIT = /^(?!.*\b(echo|print\w*|console)\b).*(\bwarn.{0,30}\bexit\W{1,2}1\b|\bexit 1\b.{0,30}\bwarn).*/im;
const HOLDS_TWO = /([=?:]|\b(return|else|exit))\s*\(?2\b(?![>.])|\+ ?1\b|\+\+|\+= ?1\b/;
/** These fail with 2, and a package's script may be one of them. */
const FAILS_WITH_TWO =
  /\b(tsc|tsgo|pylint)\b|^(npm|pnpm|yarn|bun|just|task|turbo)\b(?!.* (biome|eslint)).*(check|validate|verify)/;
/** The result of the check decides an action, or goes out in another way. */
const USES_RESULT =
  /\bgit\W+(commit|push|stash|checkout|restore)\b.*-|\b(osascript|notify-send|afplay|terminal-notifier|curl)\b/;
const KEEPS_RESULT =
  />>|\btee\b|(?<![=>-])> *["']?(\$|\/tmp|\.\w)|(write|append)(File|_text)|open\(.*["'][wa]["']|Out-File|-Content\b/;

function mayBlock({ all, hook }: HookCode): boolean {
  const { blocksWith } = protocolOf(hook);
  const isComputed = all.some(({ exits }) => exits.some(({ code }) => code === undefined));
  return all.some(
    ({ exits, bare, parseError, trace }) =>
      parseError ||
      trace?.error ||
      exits.some(({ code }) => code && blocksWith(code)) ||
      /\bexit\W{1,2}2\b/.test(bare) ||
      (isComputed && HOLDS_TWO.test(bare)),
  );
}

/** Whether the hook prints the check's report, or words of its own about it. */
function isReported({ start, words }: ProgramRun, code: Code): boolean {
  const { trace, prints, bare } = code;
  const call = trace?.calls.find((each) => each.start === start);
  if (!trace || !call)
    return (
      prints.some((print) => print.start > start || print.inFunction) ||
      !/capture_output|PIPE|DEVNULL|ignore|pipe|Out-Null/.test(bare)
    );
  if (call.inBackground) return false;
  const isHandedOn = call.values[0] !== words[0];
  return isHandedOn || streamOf(call, trace) !== 'elsewhere' || prints.some((print) => print.start > start);
}

/** Whether the check's own exit code may be 2 and end the hook, with its report on stderr. */
function mayBlockByItself({ words }: ProgramRun, { all, inline }: HookCode): boolean {
  const isHidden = /(\|\| *(true|:|exit 0)|; *exit 0)\s*$/.test(inline.bare);
  const passesOn = all.some(
    ({ exits, trace, bare }) =>
      exits.some(({ code }) => code === undefined) ||
      (trace && (exits.length === 0 || /\bset -\w*e/.test(bare)) && /\d?>&2/.test(bare)),
  );
  const usesStderr = all.some(({ bare }) => />&2|stderr|console\.error|::Error/.test(bare));
  return !isHidden && ((passesOn && usesStderr && FAILS_WITH_TWO.test(words.join(' '))) || words.includes('make'));
}

function lostCheck(code: Code, hookCode: HookCode): ProgramRun | undefined {
  const { all } = hookCode;
  const fails = all.some(({ exits }) => exits.some((exit) => exit.code !== 0));
  if (all.some(({ bare }) => USES_RESULT.test(bare) || (!fails && KEEPS_RESULT.test(bare)))) return undefined;
  return checksIn(code, all).find((run) => isReported(run, code) && !mayBlockByItself(run, hookCode));
}

export function lostFailure(code: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { hook, all, events } = hookCode;
  const { blocksOn, blocksWith, audience } = protocolOf(hook);
  if (!events.every((event) => AFTER_WORK.test(event)) || !isFirstOfPeers(hookCode) || !isOnKnownEvent(hook))
    return undefined;
  if (hook.failClosed || blocksWith(1) || audience(hook.event, 'stdout') || mayBlock(hookCode) || mayReply(hookCode))
    return undefined;
  const failure = hook.event === 'PreToolUse' ? undefined : code.exits.find((exit) => failsOnPurpose(exit, code));
  // At the end of a turn, exit 1 is a way to show stderr to the user alone. Elsewhere, the script must say so.
  const isForUser = ({ text }: Code) => {
    const [said = ''] = WARNS_BY_EXIT.exec(text) ?? [];
    return rulesOf(hook.event).loops ? said || ONLY_WARNS.test(text) : /\buser\b/i.test(said);
  };
  if (failure && all.some(isForUser)) return undefined;
  const event = eventNameFor(hook, hook.event);
  const fix =
    blocksOn(hook.event) && !hook.fields.async
      ? 'On a failure, print the report on stderr and exit 2.'
      : howToBeHeard(hook);
  if (failure)
    return {
      start: failure.start,
      problem: `reports a failure with exit code ${failure.code}, which on ${event} neither blocks nor reaches the agent`,
      fix,
    };
  const check = lostCheck(code, hookCode);
  return (
    check && {
      start: check.start,
      problem: `runs ${checkName(check.words) || 'a check'}, but on ${event} its report never reaches the agent, since the hook neither replies nor exits 2 with it on stderr`,
      fix,
    }
  );
}
