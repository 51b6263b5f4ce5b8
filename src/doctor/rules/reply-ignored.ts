import { CLIENTS } from '../../clients/index.js';
import { guardsCall, refusalIn } from '../analysis/blocking.js';
import { type HookCode, hookCodes, mentions, textAround } from '../analysis/hook-code.js';
import { echoedInput, idleReply } from '../analysis/idle-replies.js';
import { lostFailure } from '../analysis/lost-failure.js';
import { lostMessage } from '../analysis/lost-message.js';
import { exitAfter, reportBeforeBlock, textPrints } from '../analysis/messages.js';
import { pastedText } from '../analysis/pasted-text.js';
import { replyFlaw, VOID } from '../analysis/reply-flaws.js';
import type { Code, Language, Print, Reply } from '../analysis/scripts/code.js';
import { proseByFunctions } from '../analysis/scripts/shell-functions.js';
import { adviceAsReason, ordersToUser, textAtCompaction, writesToTerminal } from '../analysis/unheard.js';
import { wrongExit } from '../analysis/wrong-exit.js';
import { type CodeFlaw, warningsIn } from '../code-findings.js';
import { otherHostOf, protocolOf } from '../hooks.js';
import { unheardRuns } from '../records/unheard-runs.js';
import { defineRule, type RuleFinding } from '../rule.js';
import { voidedReplies } from '../simulation/ordinary.js';
import { lostRefusals } from '../simulation/refusals.js';

const HOW_TO_PRINT: Partial<Record<Language, string>> = {
  shell: 'Put keys and strings in double quotes.',
  python: 'Print json.dumps(…).',
};
const DECIDING = [
  'decision',
  'hookSpecificOutput',
  'continue',
  'systemMessage',
  'permissionDecision',
  'additionalContext',
];

/** A hook may print other objects too, as text for the agent or for a log. */
const isReply = ({ fields, under }: Reply) => !under && DECIDING.some((key) => fields.has(key));

function notJson({ language }: Code, reply: Reply): CodeFlaw | undefined {
  if (reply.print?.stream !== 'stdout' || !reply.isNotJson || !isReply(reply)) return undefined;
  const fix = HOW_TO_PRINT[language] ?? 'Print JSON.stringify(…).';
  return { start: reply.start, problem: `prints a reply that is not JSON, ${VOID}`, fix };
}

/** Whether one run can pass the first print and then the second. */
function runsBefore(first: Print, second: Print, { trace, bare }: Code): boolean {
  const leaves = trace?.calls.some(
    ({ values: [name], start, conditions }) =>
      (name === 'exit' || name === 'return') &&
      start >= first.end &&
      start < second.start &&
      conditions === first.conditions,
  );
  return first.end <= second.start && first.leadsTo(second.start) && !leaves && !/^\s*;;/.test(bare.slice(first.end));
}

function textBesideReply(code: Code, reply: Reply, { all }: HookCode): CodeFlaw | undefined {
  const { print } = reply;
  if (print?.stream !== 'stdout' || !isReply(reply) || !code.prints.includes(print)) return undefined;
  const text = [...code.prints, ...proseByFunctions(code, all)]
    .filter((other) => other !== print && other.stream === 'stdout' && other.isProse)
    .find((other) => runsBefore(other, print, code) || runsBefore(print, other, code));
  if (!text) return undefined;
  return {
    start: text.start,
    problem: 'prints text on stdout beside its JSON reply, so the reply is not read as JSON',
    fix: 'Send the text to stderr.',
  };
}

function replyOnStderr({ replies }: Code, { hook, own }: HookCode): CodeFlaw | undefined {
  const speaks = ({ fields }: Reply) =>
    ['hookSpecificOutput', 'decision', 'systemMessage', 'permission', 'feedback'].some((key) => fields.has(key)) ||
    fields.get('block')?.value === true;
  const hidden = replies.find((reply) => reply.print?.stream === 'stderr' && !reply.under && speaks(reply));
  const exitsTwo = own.some(({ exits }) => exits.some(({ code }) => code === 2));
  if (!hidden || exitsTwo || protocolOf(hook).needsReasonOn === 'any-stream') return undefined;
  return {
    start: hidden.start,
    problem: 'prints its JSON reply on stderr, where it is not read',
    fix: 'Print it on stdout.',
  };
}

/** A block by exit code whose reason is on a stream that the client does not read. */
function lostReason(code: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { hook, all } = hookCode;
  const { blocksOn, blocksWith, needsReasonOn, reasonInReply, readsStderrAfter } = protocolOf(hook);
  if (!blocksOn(hook.event) || needsReasonOn === 'any-stream' || hook.fields.asyncRewake) return undefined;
  const blockAfter = ({ start }: Print) => {
    const exit = exitAfter(start, code);
    return exit?.code && !exit.inHandler && blocksWith(exit.code) ? exit : undefined;
  };
  // Only the user sees "systemMessage".
  const forUser = code.replies.flatMap(({ fields, print }) =>
    print && fields.has('systemMessage') && !fields.has('hookSpecificOutput') && !reasonInReply ? print : [],
  );
  const prints = [...textPrints(code, hookCode), ...forUser].filter(blockAfter);
  const untold = 'so the agent is blocked and not told why';
  if (reasonInReply) {
    const isHeard = (print: Print) =>
      blockAfter(print)?.code === readsStderrAfter &&
      prints.some((other) => other.stream === 'stderr' && blockAfter(other) === blockAfter(print));
    const isPlain = guardsCall(hook) && !mentions(hookCode, 'permissionDecision');
    const reason = isPlain ? prints.find((print) => !isHeard(print)) : undefined;
    const problem = `gives its reason for a block as plain text, which ${CLIENTS[hook.client].title} drops, ${untold}`;
    return reason && { start: reason.start, problem, fix: reasonInReply };
  }
  if (all.some(({ bare }) => /\bexec +(\d>&1 +)?1?>&2/.test(bare)) || textAround(code, hookCode).includes('>&2'))
    return undefined;
  const reason = prints.findLast((print) => {
    const { start: end = 0, branch } = blockAfter(print) ?? {};
    const before = code.bare.slice(branch?.start ?? 0, end);
    const isSaidToo =
      /stderr|>&2|console\.(error|warn)|::Error|Write-Error|[dD]ecision/.test(before) ||
      prints.some((other) => other.stream === 'stderr' && blockAfter(other)?.start === end);
    return print.stream === 'stdout' && !isSaidToo;
  });
  const report = reason ? undefined : reportBeforeBlock(code);
  if (report)
    return {
      start: report.start,
      problem: "exits 2 with a check's report on stdout, so the agent is not told what failed",
      fix: 'Send the report to stderr: end the command with >&2, in place of any 2>&1.',
    };
  const cost = needsReasonOn ? 'and without one on stderr nothing is blocked' : untold;
  return (
    reason && {
      start: reason.start,
      problem: `exits 2 with its reason on stdout, ${cost}`,
      fix: 'Print the reason on stderr.',
    }
  );
}

/** After exit 2, the other program that reads a client's hooks takes the reason from stderr alone. */
function replyBeforeExit(code: Code, { hook, all }: HookCode): CodeFlaw | undefined {
  const host = otherHostOf(hook);
  if (!host) return undefined;
  const text = all.map(({ bare }) => bare).join('\n');
  if (/stderr|>&2|console\.(error|warn)|Error/.test(text)) return undefined;
  const { print } =
    code.replies.find(
      (reply) => refusalIn(reply) && reply.print?.stream === 'stdout' && exitAfter(reply.print.start, code)?.code === 2,
    ) ?? {};
  const problem = `prints its reply and exits 2, after which ${host.title} reads only stderr, so the agent is blocked and not told why`;
  return print && { start: print.start, problem, fix: 'Exit 0 after the reply.', isHarmless: true };
}

function mayNameWorktree(hookCode: HookCode): boolean {
  const { hook, all, scripts, inline } = hookCode;
  const isOpaque =
    scripts.length === 0 &&
    inline.runs.some(({ words: [name = ''] }) => !/^(echo|printf|cat|date|true|curl|mkdir)$/.test(name));
  const makesOne = all.some(
    ({ bare, language, parseError }) =>
      language === 'other' || parseError || /\bworktree\W{1,4}add\b|\b(clone|checkout|workspace)\b/.test(bare),
  );
  const printsValue = all.some(({ prints }) =>
    prints.some(
      ({ stream, words, isProse }) =>
        stream === 'stdout' && (isProse ? /^\S*\/\S*$/.test(words) : !/^\s*\{/.test(words) && !hookCode.events[1]),
    ),
  );
  return !hook.fields.async && (isOpaque || makesOne || printsValue || mentions(hookCode, 'worktreePath'));
}

/** A hook on this event replaces the client's own way of making a worktree, and must print where it made one. */
function withoutWorktree(codes: readonly HookCode[]) {
  const creators = codes.filter(({ hook }) => hook.event === 'WorktreeCreate' && !hook.component);
  if (creators.some(mayNameWorktree)) return [];
  const problem = 'prints no path, but a hook on this event takes over the making of worktrees, so --worktree fails';
  const fix = 'Make the worktree and print its path, or remove the hook from this event.';
  return creators.flatMap(({ hook, inline }) => warningsIn(hook, inline, [{ start: 0, problem, fix }]));
}

function flawsOf(code: Code, hookCode: HookCode): (CodeFlaw | undefined)[] {
  return [
    ...code.replies.flatMap((reply) => [
      notJson(code, reply) ?? replyFlaw(reply, hookCode) ?? idleReply(code, reply, hookCode),
      textBesideReply(code, reply, hookCode),
      pastedText(code, reply),
    ]),
    ...[
      replyOnStderr,
      lostReason,
      replyBeforeExit,
      lostMessage,
      ordersToUser,
      adviceAsReason,
      textAtCompaction,
      echoedInput,
      writesToTerminal,
    ].map((look) => look(code, hookCode)),
  ];
}

function findingsIn(hookCode: HookCode): RuleFinding[] {
  const { hook, own } = hookCode;
  const found = own.flatMap((code) => warningsIn(hook, code, flawsOf(code, hookCode)));
  if (found.some(({ severity }) => severity === 'warning')) return found;
  const [failure] = own.flatMap((code) => warningsIn(hook, code, [lostFailure(code, hookCode)]));
  // guard-cannot-block reports a refusal that blocks nothing.
  return failure && wrongExit(hookCode).length === 0 ? [...found, failure] : found;
}

export const replyIgnored = defineRule({
  id: 'reply-ignored',
  // A message reaches nobody, because it is on a stream that the client drops on that event, under a key that it does
  // not read, or on `/dev/tty`, or a failed check ends in another exit code than 2. Or the client will ignore a reply, because it is not JSON, has text beside it or pasted
  // into it, or has a misplaced field, a wrong value or a wrong event name. This also covers a WorktreeCreate hook that
  // prints no path, and what a hook has [really printed for nobody](hooks.md#the-clients-records).
  description: 'The client will ignore or discard what a hook prints',
  check(context) {
    const inCode = hookCodes(context).flatMap(findingsIn);
    // A finding from real runs replaces the one from reading the code, and keeps that one's line.
    const inRuns = unheardRuns(context).map((finding) => {
      const at = inCode.findIndex(({ hook }) => hook === finding.hook);
      const [suggested] = at < 0 ? [] : inCode.splice(at, 1);
      return { ...finding, ...suggested, message: finding.message };
    });
    const lost = [...lostRefusals(context), ...voidedReplies(context)].filter(
      ({ hook }) => !inCode.some((other) => other.hook === hook),
    );
    return [...inRuns, ...inCode, ...lost, ...withoutWorktree(hookCodes(context))];
  },
});
