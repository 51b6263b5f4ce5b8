// The messages that a hook prints on a stream that its client drops. A message is judged by where its own run ends, so a
// hook that blocks in one branch can still lose a warning in another.

import { rulesOf } from '../../model/events.js';
import { ADVISES, ORDERS, OWN_TROUBLE } from '../../records/unheard.js';
import type { CodeFlaw } from '../code-findings.js';
import { eventNameFor, type FoundHook, protocolOf } from '../hooks.js';
import type { HookCode } from './hook-code.js';
import { type Code, contains, type Exit, type Print, type Span } from './scripts/code.js';
import { printAt, streamOf } from './scripts/shell.js';
import { proseByFunctions } from './scripts/shell-functions.js';

const WARNS =
  /(?<![a-z])(warn(ing)?s?|caution|careful|danger(ous)?|reminders?|suggest(ions?|ed)?|recommend\w*|tips?|hints?|advisory|violations?|issues|alert|attention|important|please|instead)(?![a-z])|⚠|💡|🚨|警告|注意|提醒|建议|경고|주의/i;
/** Words for what the hook failed to do itself. They are for whoever debugs it. */
const OWN_FAILURE =
  /\b(could ?n[o']t|can ?n[o']t|unable to|failed to|error (in|while|\w+ing)|unavailable|timed? ?out|no input|invalid (json|input)|(hook|pars\w+) (error|failed)|fail(ing|s)?[- ]open)\b/i;
const CHECKER =
  /^((npx|bunx|pnpm( exec)?|yarn|uvx?( run)?|poetry run|python3? -m|timeout \S+) (-\S+ )*)*(tsc|vue-tsc|mypy|pyright|pytest|flake8|pylint|shellcheck|eslint|ruff check|go (vet|test)|cargo (check|clippy|test)|(npm|pnpm|yarn|bun)( -\S+)*( run)?( -\S+)* (test|lint|type-?check)|vitest|jest)( |$)/;
const SPEAKING_FIELDS = ['additionalContext', 'systemMessage', 'permissionDecision', 'decision', 'stopReason'];

const sourceOf = ({ start, end }: Span, { bare }: Code) => bare.slice(start, end);
const fails = ({ code, inHandler }: Exit) => code !== 0 && !inHandler;

/** The first exit that a run which passes this place cannot avoid. */
export const exitAfter = (start: number, { exits }: Code) =>
  exits.find((exit) => exit.start > start && (!exit.branch || contains(exit.branch, start)));

/** The prints of some code that are not replies, with those that it makes through a logger. */
export function textPrints(code: Code, { all }: HookCode): Print[] {
  const isText = (print: Print) =>
    print.isProse ||
    (!print.isCaptured &&
      !/json|\bjq\b|^\S+( -\w+)? *["']?\{|[{[]\s*\\?"/i.test(sourceOf(print, code) + print.words) &&
      !all.some(({ replies }) => replies.some((reply) => reply.print === print)));
  return [...code.prints.filter(isText), ...proseByFunctions(code, all)].sort((a, b) => a.start - b.start);
}

/** The runs of a linter or of tests whose report goes to the hook's own output, and whose failure the hook hides. */
function reportsOf({ trace, bare }: Code): Print[] {
  return (trace?.calls ?? []).flatMap((call) => {
    if (!trace || !CHECKER.test(call.values.join(' ')) || call.values.some((value) => /^--(fix|write)/.test(value)))
      return [];
    const next = trace.calls.find(({ feed }) => feed?.kind === 'pipe' && feed.start === call.start);
    const last = next && /^(head|tail)$/.test(next.values[0] ?? '') ? next : call;
    const stream = streamOf(last, trace);
    const isHidden = last !== call || /^\s*\|\| *(true|:|exit 0)/.test(bare.slice(call.end));
    return stream !== 'elsewhere' && isHidden && !call.inBackground
      ? { ...printAt(call, trace), end: last.end, stream, isProse: true, words: 'issues' }
      : [];
  });
}

/** A print's words, with the lines that fill the variables which it prints. */
function wordingOf(print: Print, code: Code): string {
  const source = sourceOf(print, code);
  if (/\p{L}{2,} \p{L}{2,}/u.test(print.words))
    return `${print.words}\n${/^\S*warn\w*/i.exec(source.replace('console.warn', ''))?.[0] ?? ''}`;
  const names = source.match(/(?<=[$({]|join\()[A-Za-z_]\w*/g) ?? [];
  const fills = names.flatMap(
    (name) => code.bare.match(new RegExp(`\\b${name}( *\\+?=|\\.(append|push)\\().*`, 'g')) ?? [],
  );
  return [print.words, ...names, ...fills].join('\n');
}

/** Whether a branch does nothing but print text, and perhaps leave. */
function onlySpeaks(branch: Span, prints: readonly Print[], code: Code): boolean {
  let rest = sourceOf(branch, code);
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
  if (next && next.code !== 0) return true;
  if (
    print.branch &&
    onlySpeaks(print.branch, prints, code) &&
    (isWarning || (next && contains(print.branch, next.start)))
  )
    return false;
  const mayFollow = (exit: Exit, home: Code) =>
    home !== code ||
    exit.inFunction !== print.inFunction ||
    (print.inFunction && !next) ||
    (exit.start > print.start && exit.start < (next?.start ?? Infinity));
  const replies = SPEAKING_FIELDS.some((key) =>
    hookCode.all.some(({ bare }) => new RegExp(`\\b${key}\\b\\\\?["']?\\]? *[:=]`).test(bare)),
  );
  return (
    replies ||
    hookCode.all.some((home) => home.parseError || home.exits.some((exit) => fails(exit) && mayFollow(exit, home)))
  );
}

/** A hook that writes no file, and starts nothing that could, exists for what it prints. */
function isAllItDoes({ all, hook }: HookCode): boolean {
  const acts =
    />>? *["']?[$\w.~]|>> |\b(tee|mkdir|touch|rm|mv|cp|curl|osascript|notify-send|afplay|npx|npm|pnpm|yarn|uv|make|sqlite3|install|prettier|format|fmt|subprocess|child_process|fetch|urllib|requests|(write|append)(File\w*|_text)|Out-File|(Set|Add)-Content)\b|\bgit +(add|commit|stash|push|pull)|open\(.*["'][wa]/;
  return (
    !hook.fields.async &&
    !all.some(({ bare }) =>
      acts.test(bare.replace(/\d?>&\d|\d?> *\/dev\/null|=>|->|(echo|printf) +(-e +)?"[^"$]*"/g, '')),
    )
  );
}

export function howToBeHeard(hook: FoundHook, isReply = false): string {
  const { top, specific } = protocolOf(hook).replyFields(hook.event);
  const { loops } = rulesOf(hook.event);
  const toUser = top.systemMessage ? ' To tell the user, reply with "systemMessage".' : '';
  if (protocolOf(hook).audience(hook.event, 'stdout') === 'model' && !isReply) return `Print it on stdout.${toUser}`;
  if (!loops && specific?.additionalContext) return `Reply with hookSpecificOutput.additionalContext.${toUser}`;
  const field = Object.keys(top).find((key) => /^additional_?context$/i.test(key));
  if (field) return `Reply in JSON with "${field}".`;
  return protocolOf(hook).blocksOn(hook.event)
    ? `Block, with the message as the reason.${toUser}`
    : toUser.trim() || 'Move the hook to an event whose output is read.';
}

export function lostMessage(code: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { hook, peers, own, inline } = hookCode;
  const { audience } = protocolOf(hook);
  const hearers = (stream: Print['stream']) =>
    peers.filter(({ client }) => client === hook.client).map(({ event }) => audience(event, stream));
  const launch = hookCode.scripts.find((script) => script === code)?.launch.call;
  if (
    rulesOf(hook.event).unmerged ||
    (launch && launch.output !== 'stdout') ||
    (code !== inline && /2>&1/.test(inline.bare))
  )
    return undefined;
  const isHeardOnStdout =
    hearers('stdout').includes('model') && own.some(({ prints }) => prints.some(({ stream }) => stream === 'stdout'));
  const prints = [...textPrints(code, hookCode), ...reportsOf(code)];
  const isBriefing = /^(SessionStart|UserPromptSubmit|SubagentStart)$/.test(hook.event);
  const lost = prints.find((print) => {
    const { stream, inHandler, conditions } = print;
    const heard = hearers(stream);
    if (inHandler || heard.includes('model') || /debug|verbose|command -v|\bwhich\b/i.test(conditions)) return false;
    // A hook whose stdout reaches the model uses stderr as its log.
    if (stream === 'stderr' && isHeardOnStdout) return false;
    const wording = wordingOf(print, code);
    if ((OWN_TROUBLE.test(wording) || OWN_FAILURE.test(wording)) && !ORDERS.test(wording)) return false;
    const isWarning = ORDERS.test(wording) || ADVISES.test(wording) || WARNS.test(wording);
    const isContext =
      isBriefing &&
      stream === 'stdout' &&
      (/\bcontext\b/i.test(wording) || (!heard.includes('user') && prints.length > 3));
    const isMeant = heard.includes('user')
      ? ORDERS.test(wording) || isContext
      : isWarning || isContext || (print.isProse && /\p{L}{2,}.+\p{L}{2,}/u.test(print.words) && isAllItDoes(hookCode));
    return isMeant && !mayBeHeard(print, prints, code, hookCode, isWarning);
  });
  if (!lost) return undefined;
  const how = lost.stream === 'stderr' ? 'on stderr and exits 0' : 'as plain text';
  const who = audience(hook.event, lost.stream) ? 'only the user sees' : 'reaches neither the agent nor the user';
  return {
    start: lost.start,
    problem: `prints its message ${how}, which on ${eventNameFor(hook, hook.event)} ${who}`,
    fix: howToBeHeard(hook),
  };
}
