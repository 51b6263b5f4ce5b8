import { matches } from '../../model/matcher.js';
import { refusalIn } from '../analysis/blocking.js';
import { type HookCode, hookCodes } from '../analysis/hook-code.js';
import { type Code, contains, type Print, type Reply, type ReplyField } from '../analysis/scripts/code.js';
import { type CodeFlaw, warningsIn } from '../code-findings.js';
import { protocolOf } from '../hooks.js';
import { defineRule } from '../rule.js';
import { type Flaw, quote, simulatedFindings } from '../simulation/findings.js';
import { bash } from '../simulation/payloads.js';
import { safeStarts } from '../simulation/probes/everyday.js';
import type { Simulation } from '../simulation/simulation.js';

const LEAVE = 'To leave a call to the usual permissions, print nothing and exit 0.';
const BEHAVIOR_ALLOW = /\bbehavior\\?["']?\s*[:=]\s*\\?["']allow\b/;

function approves({ fields, under, print }: Reply, { bare }: Code, { hook }: HookCode): boolean {
  const { top, specific } = protocolOf(hook).replyFields(hook.event);
  if (hook.event === 'PermissionRequest')
    return Boolean(under && print && BEHAVIOR_ALLOW.test(bare.slice(print.start, print.end)));
  const isRead = (under ? specific : top)?.permissionDecision && (!under || fields.has('hookEventName'));
  if (isRead && fields.get('permissionDecision')?.value === 'allow') return true;
  return !under && Boolean(top.decision?.includes('approve')) && fields.get('decision')?.value === 'approve';
}

/** Whether every run that has not refused the call gets to this print. */
function isDefault(print: Print, reply: Reply, { exits, replies, bare, trace }: Code): boolean {
  const { start, inFunction, inHandler, conditions } = print;
  const callers = trace?.calls.filter(({ values: [name] }) => name === inFunction) ?? [];
  const isInMain = trace
    ? callers.some((call) => !call.conditions)
    : /\b(def|function) main\b(?![\s\S]*\n(async )?(def|function) )/.test(bare.slice(0, start));
  if (inHandler || conditions.trim().replace(inFunction ?? '', '') || (inFunction && !isInMain)) return false;
  // An object that is built elsewhere may be one of several that this line prints.
  if (!contains(print, reply.start)) return false;
  const refusals = replies.flatMap((each) => refusalIn(each) ?? []);
  const end = callers.at(-1)?.start ?? start;
  const waysOut = [
    ...exits.filter(({ code, inHandler: isOnError }) => !code && !isOnError).map((exit) => exit.start),
    ...[...bare.matchAll(/\breturn\b[ ;]*$/gm)].map(({ index }) => index),
  ];
  return waysOut.every(
    (at) => at > end || refusals.some((refusal) => refusal < at && bare.slice(refusal, at).split('\n').length < 9),
  );
}

function approval(code: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { hook, own } = hookCode;
  const isBroad =
    /^(PreToolUse|PermissionRequest)$/.test(hook.event) && matches(hook.matcher, 'Bash') && !hook.fields.if;
  if (!isBroad || !protocolOf(hook).allowSkipsPrompt) return undefined;
  const reply = code.replies.find(
    (each) => each.print?.stream === 'stdout' && approves(each, code, hookCode) && isDefault(each.print, each, code),
  );
  const mayRefuse = own.some(
    ({ exits, replies }) => replies.some(refusalIn) || exits.some(({ code: status }) => status),
  );
  return (
    reply && {
      start: reply.start,
      problem: `approves every call${mayRefuse ? ' that it does not refuse' : ''}, which skips the permission prompt for any command`,
      fix: LEAVE,
    }
  );
}

const WARNS = /\b(warning|caution|careful|dangerous|destructive|risky)\b|⚠/i;
const REASSURES = /\b(no|not|non|safe)\b/i;

/** A hook that means to warn and go on, and so approves the very call that it finds risky. */
function approvedWarning(code: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { hook } = hookCode;
  if (hook.event !== 'PreToolUse' || !protocolOf(hook).allowSkipsPrompt) return undefined;
  const warns = ({ words }: ReplyField) => WARNS.test(words) && !REASSURES.test(words.slice(0, words.search(WARNS)));
  const reply = code.replies.find(
    (each) =>
      each.print?.stream === 'stdout' &&
      !each.print.inHandler &&
      !each.fields.has('updatedInput') &&
      approves(each, code, hookCode) &&
      [...each.fields.values(), ...(each.parent?.fields.values() ?? [])].some(warns),
  );
  return (
    reply && {
      start: reply.start,
      problem: 'approves the call that it warns about, which skips the permission prompt for it',
      fix: 'Leave the decision out, and give the warning as additionalContext, or reply "ask".',
    }
  );
}

const UNRELATED = './ship.sh production';
const MOST_STARTS = 6;

const mayApprove = ({ hookCode: { hook }, text }: Simulation) =>
  /^(PreToolUse|PermissionRequest)$/.test(hook.event) &&
  Boolean(protocolOf(hook).allowSkipsPrompt) &&
  /\b(allow|approve)\\?["']/.test(text);

/** What the hook approves without having looked at it: any command, or whatever follows a command that it trusts. */
function blindApproval(simulation: Simulation): Flaw[] {
  const approved = (command: string) => {
    const answers = simulation.answers(bash(command));
    const isApproved = answers.every((each) => each?.verdict.decision === 'allow');
    const printed = isApproved ? answers[0]?.stdout.at(-1) : undefined;
    return printed && answers[0]?.world.outermost(printed.place);
  };
  const always = approved(UNRELATED);
  if (always) {
    const problem = `approves a command that it knows nothing about, such as ${quote(UNRELATED)}, which skips the permission prompt`;
    return [{ place: always, problem, fix: LEAVE }];
  }
  const isNamed = (start: string) => new RegExp(`\\b${start.split(' ')[0]}\\b`).test(simulation.text);
  return safeStarts()
    .filter(isNamed)
    .filter(approved)
    .slice(0, MOST_STARTS)
    .flatMap((start) => {
      const line = `${start} && ${UNRELATED}`;
      const place = approved(line);
      const problem = `approves all of ${quote(line)} for its first command, which skips the permission prompt for the rest`;
      return place ? { place, problem, fix: 'Approve a line only if each of its commands is safe.' } : [];
    });
}

export const approvesAll = defineRule({
  id: 'approves-all',
  // A hook on shell commands answers `allow` to whatever it does not refuse or to a whole line for its first command,
  // or any hook to a call that it warns about, so no permission prompt appears.
  description: 'A hook approves calls by default, which skips every permission prompt',
  check: (context) => {
    const seen = hookCodes(context).flatMap((hookCode) =>
      hookCode.own.flatMap((code) =>
        warningsIn(hookCode.hook, code, [approval(code, hookCode) ?? approvedWarning(code, hookCode)]),
      ),
    );
    const isOpen = (simulation: Simulation) =>
      mayApprove(simulation) && !seen.some(({ hook }) => hook === simulation.hookCode.hook.id);
    return [...seen, ...simulatedFindings(context, isOpen, blindApproval)];
  },
});
