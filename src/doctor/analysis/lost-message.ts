// The messages that a hook prints on a stream that its client drops. A message is judged by where its own run ends, so a
// hook that blocks in one branch can still lose a warning in another.

import { type EventName, isToolEvent, rulesOf } from '../../model/events.js';
import { ADVISES, ORDERS, OWN_TROUBLE, PROGRESS } from '../../records/unheard.js';
import type { CodeFlaw } from '../code-findings.js';
import { eventNameFor, type FoundHook, protocolOf } from '../hooks.js';
import { firstBlock, guardsCall, refuses } from './blocking.js';
import { type HookCode, isFirstOfPeers, isOnKnownEvent, mentions, textAround } from './hook-code.js';
import {
  checksOf,
  exitAfter,
  howToBeHeard,
  listingsOf,
  mayReply,
  OWN_FAILURE,
  sourceOf,
  textPrints,
  wordingOf,
} from './messages.js';
import { type Code, contains, type Exit, type Print, type Span } from './scripts/code.js';

const WARNS =
  /(?<![a-z])(warn(ing)?s?|caution|careful|danger(ous)?|reminders?|suggest(ions?|ed)?|recommend\w*|tips?|hints?|advisory|violations?|issues|alert|attention|important|please|instead|consider)(?![a-z])|\b(tests?|lint\w*|build|checks?) (have )?failed|\berrors? (found|detected)|[⚠💡🚨🟡🔴❌❗]|^errors$|[请請]|警告|注意|提醒|建议|경고|주의/imu;
/** A test of how the hook is set up. What it prints there is a diagnostic, or a fallback for a missing program. */
const ABOUT_SET_UP = /debug|verbose|command -v|\bwhich\b|\b_?ha(s|ve)_?(jq|python)|\bjq_(ok|available|bin)\b/i;
/** A log line that says that the message has gone out in another way. */
const DELIVERED = /\b(alert|notification|warning|reminder)s? (was )?(sent|played|logged|posted)\b/i;
/** A test of the call or of the file against a pattern. */
const EXAMINES = /\.test\(|\bre\.(search|match)|\bgrep +-\w*q|=~|-match\b/;
/** The hook runs a program whose failure is a finding. */
const RUNS_A_CHECK = /["'/](validat\w+|\w*lint|pytest|mypy|pyright|tsc|test)\b/;
/** A variable is filled with all that a linter says, also one that fixes what it can. */
const HOLDS_A_REPORT =
  /="?\$\((?!echo|printf|cat|grep|find|git|jq|command|which)[^|\n]*[ /(]?\b(\w*lint|tsc|mypy|pyright|pytest|ruff check)"? [^|\n]*\)/;
const HEEDS_FAILURE = /\$\?|(\bset|^#!.*) -\w*e|errexit/m;
/** A test that something was found. */
const FINDS = /-gt +["']?\d|\[ +-n /;
const SETS_FLAG = /^\s*\w+=(\d|true|false)\s*$/gm;
/** Three words, or as much in a script without spaces. */
const SENTENCE = /(\p{L}{2}\S* \P{L}*\S*?){2}\p{L}{2}|[\u3040-\ud7af]{4}/u;
const MAY_ANSWER = /json|jq|emit|reply|respon|output|deny|allow|ask|block|context|exit/i;
const ONLY_LOOKS = /^git (status|diff|log|rev-parse|branch --show-current|ls-files)\b/;
const LONGEST_LOG_LINE = 300;
/** After the fact, such a client does nothing with a hook that fails. */
const failsSilently = (hook: FoundHook) =>
  Boolean(protocolOf(hook).dropsReplyOnFailure) &&
  !hook.failClosed &&
  !guardsCall(hook) &&
  hook.event !== 'UserPromptSubmit';
const fails = ({ code, inHandler }: Exit) => code !== 0 && !inHandler;

/** The reports of the checks whose failure the hook hides, or its client passes over. */
function reportsOf(code: Code, { hook }: HookCode): Print[] {
  const { bare } = code;
  return checksOf(code).flatMap(({ call, last, report }) => {
    const isPassedOver =
      !call.tested && !call.inFunction && exitAfter(call.start, code)?.code === 0 && !HEEDS_FAILURE.test(code.text);
    const isHidden = last !== call || isPassedOver || /^\s*\|\| *(true|:|exit 0)/.test(bare.slice(call.end));
    return isHidden || (failsSilently(hook) && !call.tested) ? report : [];
  });
}

/** Whether a branch does nothing but print text, and perhaps leave. */
function onlySpeaks(branch: Span, prints: readonly Print[], code: Code, besides?: RegExp): boolean {
  let rest = sourceOf(branch, code).replace(besides ?? '', '');
  for (const print of prints) if (contains(branch, print.start)) rest = rest.replace(sourceOf(print, code), '');
  return !/\w/.test(rest.replace(/(\w+\.)?exit[ (]0|\breturn( 0)?\s*;?\s*\}?\s*$|^[^&]*&&|^[^\n]*\)\s*$/gm, ''));
}

/** Whether the run that prints this may go on to fail or to reply, and so to say the same where it is heard. */
function mayBeHeard(
  print: Print,
  prints: readonly Print[],
  code: Code,
  hookCode: HookCode,
  isWarning: boolean,
): boolean {
  const next = exitAfter(print.start, code);
  // After a tool, a failure that does not block shows stderr to the user, and nothing to the agent.
  const failsUnheard =
    hookCode.hook.event === 'PostToolUse' &&
    next?.code === 1 &&
    !next.inHandler &&
    !protocolOf(hookCode.hook).blocksWith(1);
  if (failsUnheard && isWarning)
    return print.stream === 'stderr' && !ORDERS.test(print.words) && !/\bfix\b/i.test(print.words);
  if (isWarning && next?.code === 1 && !next.inHandler && failsSilently(hookCode.hook) && code.replies.length === 0)
    return false;
  if (next && next.code !== 0) return true;
  if (
    print.branch &&
    onlySpeaks(print.branch, prints, code) &&
    (isWarning || (next && contains(print.branch, next.start)))
  )
    return false;
  if (isWarning && next && print.branch && contains(print.branch, next.start)) {
    const branch = sourceOf({ start: print.branch.start, end: next.start }, code);
    const hasReply = code.prints.some(
      (each) => !prints.includes(each) && print.branch && contains(print.branch, each.start),
    );
    if (!hasReply && !MAY_ANSWER.test(branch.replace(sourceOf(print, code), ''))) return false;
  }
  const isCalled = ({ inFunction }: Exit, { trace }: Code) =>
    !trace ||
    !inFunction ||
    hookCode.all.some(
      ({ bare, trace: own }) => own?.calls.some(({ values }) => values[0] === inFunction) || /\btrap\b/.test(bare),
    );
  const mayFollow = (exit: Exit, home: Code) =>
    home !== code ||
    exit.inFunction !== print.inFunction ||
    (print.inFunction && !next) ||
    (exit.start > print.start && exit.start < (next?.start ?? Infinity));
  return (
    mayReply(hookCode) ||
    hookCode.all.some(
      (home) =>
        home.parseError || home.exits.some((exit) => fails(exit) && isCalled(exit, home) && mayFollow(exit, home)),
    )
  );
}

const ACTS_IN_SHELL =
  />>? *["']?[$\w.~]|>> |\b(tee|mkdir|touch|rm|mv|cp|curl|osascript|notify-send|afplay|npx|npm|pnpm|yarn|uv|make|sqlite3|install|prettier|format|fmt|subprocess|child_process|fetch|urllib|requests|(write|append)(File\w*|_text)|Out-File|(Set|Add)-Content)\b|\bgit +(add|commit|stash|push|pull)|open\(.*["'][wa]/;
const ACTS_IN_PROGRAM =
  /\b(mkdir\w*|makedirs|touch|unlink\w*|rm\w*|remove|rename\w*|copy\w*|fetch|urllib|requests|https?|sqlite3?|logging|shutil|system|Bun|(write|append)(File\w*|Sync|_text|_bytes)|createWriteStream)\b|open\(.*["'][wa]/;

function acts({ bare, program, runs }: Code): boolean {
  if (!program)
    return ACTS_IN_SHELL.test(bare.replace(/\d?>&\d|\d?> *\/dev\/null|=>|->|(echo|printf) +(-e +)?"[^"$]*"/g, ''));
  const onlyLooks = runs.length > 0 && runs.every(({ words }) => ONLY_LOOKS.test(words.join(' ')));
  return ACTS_IN_PROGRAM.test(bare) || (/subprocess|child_process/.test(bare) && !onlyLooks);
}

/** A hook that writes no file, and starts nothing that could, exists for what it prints. */
const isAllItDoes = ({ all, hook }: HookCode) => !hook.fields.async && !all.some(acts);

/** Whether a print ends a branch that is there only to say what a test has found, in whatever language. */
function reportsFinding(print: Print, prints: readonly Print[], code: Code, event: EventName): boolean {
  const { branch, conditions, stream, end } = print;
  if (!branch || !(isToolEvent(event) || rulesOf(event).loops)) return false;
  const isElse = /\belse\s*$/.test(code.bare.slice(Math.max(0, branch.start - 40), branch.start));
  const hasFound = stream === 'stdout' && !isElse && FINDS.test(conditions.split('\n').at(-1) ?? '');
  const after = code.bare.slice(end, branch.end).replace(/^;/, '').replace(SETS_FLAG, '');
  return (
    (hasFound || (isToolEvent(event) && EXAMINES.test(conditions))) &&
    onlySpeaks(branch, prints, code, SETS_FLAG) &&
    /^\s*(fi\b|\}|$)/.test(after)
  );
}

/** What a print is meant as, if it is more than a line for a log. */
function purposeOf(
  print: Print,
  prints: readonly Print[],
  code: Code,
  hookCode: HookCode,
): 'order' | 'warning' | 'context' | 'text' | undefined {
  const { event } = hookCode.hook;
  const wording = wordingOf(print, code);
  const isOnFailure = print.inHandler || /returncode|\.status\b/.test(print.conditions);
  if (isOnFailure && /\b(?!sys|process)\w+\.stdout\b/.test(sourceOf(print, code)) && RUNS_A_CHECK.test(code.bare))
    return 'warning';
  if (print.inHandler || print.isInLogger || ABOUT_SET_UP.test(print.conditions)) return undefined;
  // Beside a desktop notification, a print is the last resort.
  if (event === 'Notification' && ['notify-send', 'osascript'].some((name) => mentions(hookCode, name)))
    return undefined;
  // guard-cannot-block reports a refusal that blocks nothing.
  if (guardsCall(hookCode.hook) && refuses(wording) && !firstBlock(hookCode)) return undefined;
  if (ORDERS.test(wording)) return 'order';
  if ([OWN_TROUBLE, OWN_FAILURE, DELIVERED].some((words) => words.test(wording))) return undefined;
  if ([ADVISES, WARNS, HOLDS_A_REPORT].some((words) => words.test(wording))) return 'warning';
  if (print.isProse && print.words.length > LONGEST_LOG_LINE) return 'context';
  const briefs = /^(SessionStart|UserPromptSubmit|SubagentStart)$/.test(event) && print.stream === 'stdout';
  if (briefs && /\bcontext\b/i.test(wording)) return 'context';
  const isSummary =
    rulesOf(event).loops && print.stream === 'stdout' && (prints.length > 3 || /\S\n+\s*\S/.test(print.words));
  if (isSummary && print.isProse && isAllItDoes(hookCode) && !firstBlock(hookCode)) return 'text';
  if (!print.isProse || !SENTENCE.test(print.words) || PROGRESS.test(wording) || /[✓✔✅]/u.test(wording))
    return undefined;
  if (reportsFinding(print, prints, code, event)) return 'warning';
  return (briefs && prints.length > 3) || (event !== 'Notification' && isAllItDoes(hookCode)) ? 'text' : undefined;
}

export function lostMessage(code: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { hook, peers, own, scripts } = hookCode;
  const { audience } = protocolOf(hook);
  const hearers = (stream: Print['stream']) =>
    peers.filter(({ client }) => client === hook.client).map(({ event }) => audience(event, stream));
  const launch = scripts.find((script) => script === code)?.launch.call;
  const isRedirected = (launch && launch.output !== 'stdout') || textAround(code, hookCode).includes('2>');
  if (!isFirstOfPeers(hookCode) || !isOnKnownEvent(hook) || hook.event === 'WorktreeCreate' || isRedirected)
    return undefined;
  // After a syntax error, it is unknown where a print goes.
  if (code.trace?.error) return undefined;
  // A hook whose stdout reaches the model uses stderr as its log.
  const hasLog =
    hearers('stdout').includes('model') && own.some(({ prints }) => prints.some(({ stream }) => stream === 'stdout'));
  const listings = listingsOf(code);
  const prints = [...textPrints(code, hookCode), ...reportsOf(code, hookCode), ...listings];
  const lost = prints.flatMap((print) => {
    const heard = hearers(print.stream);
    if (heard.includes('model') || (print.stream === 'stderr' && hasLog)) return [];
    const purpose = listings.includes(print) ? 'text' : purposeOf(print, prints, code, hookCode);
    if (!purpose || (heard.includes('user') && purpose !== 'order' && purpose !== 'context')) return [];
    const isWarning = purpose === 'order' || purpose === 'warning';
    return mayBeHeard(print, prints, code, hookCode, isWarning) ? [] : { ...print, isWarning };
  });
  const first = lost.find(({ isWarning }) => isWarning) ?? lost[0];
  if (!first) return undefined;
  const status = exitAfter(first.start, code)?.code ?? 0;
  const how = first.stream === 'stderr' ? `on stderr and exits ${status}` : 'as plain text';
  const isShown =
    audience(hook.event, first.stream) || (first.stream === 'stderr' && status > 0 && !failsSilently(hook));
  const who = isShown ? 'only the user sees' : 'reaches neither the agent nor the user';
  return {
    start: first.start,
    problem: `prints its message ${how}, which on ${eventNameFor(hook, hook.event)} ${who}`,
    fix: howToBeHeard(hook),
    // A module's warnings are mostly about its own work.
    isHarmless: Boolean(code.program && code.file && !launch && !ORDERS.test(first.words)),
  };
}
