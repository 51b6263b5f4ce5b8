// What a hook prints besides its replies, how that is worded, and where the run goes on from there.

import { rulesOf } from '../../model/events.js';
import { OWN_TROUBLE } from '../../records/unheard.js';
import type { Call } from '../../shell/trace.js';
import { type FoundHook, protocolOf } from '../hooks.js';
import { isCheck } from './checks.js';
import type { HookCode } from './hook-code.js';
import { type Code, contains, type Print, type Span } from './scripts/code.js';
import { lastOfPipe, printAt, streamOf } from './scripts/shell.js';
import { proseByFunctions } from './scripts/shell-functions.js';

/** Words for what the hook failed to do itself. They are for whoever debugs it. */
export const OWN_FAILURE =
  /\b(could ?n[o']t|can ?n[o']t|unable to|failed to|error (in|while|\w+ing)|unavailable|timed? ?out|no input|invalid (json|input)|(hook|pars\w+) (error|failed)|fail(ing|s)?[- ]open)\b|(?<!(tests?|lint|build|checks?) )\bfailed:/i;
const REPORTS_ON_STDOUT =
  /\b(tsc|mypy|pyright|pytest|flake8|pylint|shellcheck|eslint|ruff)\b|^(p?npm|yarn)( run)? (lint|type-?check)$/;
/** The rest of a line, with all of a text that starts there and has several lines. */
const TEXT_GIVEN = /\s*(f?"""[\s\S]*?"""|`[^`]*`|"(?:\\[\s\S]|[^"\\])*"|\$\(cat <<-? ?['"]?EOF[\s\S]*?\nEOF)?.*/.source;
const SPEAKING_FIELD =
  /\b(permission|followup_message|additional_context|additionalContext|systemMessage|permissionDecision|decision|stopReason)\b\\?["']?\]? *[:=]/;
/** Commands that are run only for what they show. */
const SHOWS =
  /^(cat( \S+)* \S+\.(md|txt)|git( --no-pager| -C \S+)? (status|diff(?!.* --(quiet|exit-code))|log)( .*)?|e?grep (?!.*-\w*q)-\w*n.*)$/;

export const sourceOf = ({ start, end }: Span, { bare }: Code) => bare.slice(start, end);
/** Whether any of the hook's code may fill a field of a reply that someone gets. */
export const mayReply = ({ all }: HookCode) => all.some(({ bare }) => SPEAKING_FIELD.test(bare));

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

/** The runs of a linter or of tests whose report goes to the hook's own output. */
export function checksOf({ trace }: Code): { call: Call; last: Call; report: Print }[] {
  return (trace?.calls ?? []).flatMap((call) => {
    if (!trace || !isCheck(call.values)) return [];
    const last = lastOfPipe(call, trace);
    const stream = streamOf(last, trace);
    if (stream === 'elsewhere' || call.inBackground) return [];
    return { call, last, report: { ...printAt(call, trace), end: last.end, stream, isProse: true, words: 'issues' } };
  });
}

/** The files and listings that a script shows by running a program. */
export function listingsOf({ trace }: Code): Print[] {
  return (trace?.calls ?? []).flatMap((call) => {
    if (!trace || call.fed || !SHOWS.test(call.values.join(' '))) return [];
    const last = lastOfPipe(call, trace);
    if (streamOf(last, trace) !== 'stdout') return [];
    return { ...printAt(call, trace), end: last.end, stream: 'stdout', isProse: true, words: '' };
  });
}

/** The report on stdout of a check whose failure leads straight to exit 2. */
export function reportBeforeBlock(code: Code): Print | undefined {
  const { bare, exits } = code;
  return checksOf(code).find(({ call, last, report }) => {
    const line = bare.slice(call.start).split('\n', 1)[0] ?? '';
    const isAllOnStdout = line.includes('2>&1') || REPORTS_ON_STDOUT.test(call.values.join(' '));
    const block = exits.find((exit) => exit.code === 2 && exit.start > call.start);
    if (!block || report.stream !== 'stdout' || !isAllOnStdout || /\btee\b/.test(line)) return false;
    const between = bare.slice(last.end, block.start);
    const isHeeded = call.tested || /^.*\s*.*\$(\?|\{PIPESTATUS)/.test(between);
    const runsAgain = between.includes(`$(${call.values[0]} `);
    return isHeeded && !runsAgain && between.split('\n').length <= 12;
  })?.report;
}

/** A print's words, with the names of its logger and its variables. Without words, the lines that fill those count. */
export function wordingOf(print: Print, code: Code): string {
  const source = sourceOf(print, code);
  const logger = /^(?!console)[\w.-]*(warning|warn|debug)/i.exec(source)?.[1] ?? '';
  const names = source.match(/(?<=[$({])[A-Za-z_]\w*/g) ?? [];
  const fillsOf = (name: string) =>
    code.bare.match(new RegExp(`\\b${name}( *\\+?=|\\.(append|push)\\()${TEXT_GIVEN}`, 'g')) ?? [];
  const fills = /\p{L}{2,} \p{L}{2,}/u.test(print.words) ? [] : names.flatMap(fillsOf);
  const said = fills.filter((line) => !OWN_TROUBLE.test(line) && !OWN_FAILURE.test(line));
  return [print.words, logger, ...names.filter((name) => name !== 'warn'), ...said].join('\n');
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
