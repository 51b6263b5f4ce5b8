import { CLIENTS } from '../../clients/index.js';
import { matches } from '../../model/matcher.js';
import { basename } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { rewritesOf } from '../analysis/formatters.js';
import { type HookCode, hookCodes, mentions, type Script } from '../analysis/hook-code.js';
import type { DoctorContext } from '../context.js';
import { about, eventNameFor } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

const FOR_THE_END = /session[-_]?(end|stop|close)|end[-_]?(of[-_])?session/i;
const SAYS_THE_END =
  /\bsession (ends?|summary|report)\b|\bend of (the |a |each )?session|会话结束|セッション終了|세션 종료/i;
const REMOVES = /\brm\s|\b(unlink\w*|rmSync|rmtree|os\.remove)\(/;
const OWN_FILES = /mktemp|tempfile|tmpdir/;
const SAYS_CLEANUP = /\bclean(s|ing)?[- ]?up\b/i;
const FOR_FAILURES = /\b(error recovery|(failed|failing) (edit|command|tool)|(edit|command|tool)( call)?s? fail)/i;

const headOf = ({ text }: Script) => text.slice(0, 300);

/** Whether the time of day is a part of a report's name. */
function writesNewFile({ bare }: Script): boolean {
  const stamps = [...bare.matchAll(/\b(\w+) *=.*%H[-_]?%M/g)].map(([, name]) => `\\{?${name}\\}?`);
  return new RegExp(`(${['%H[-_]?%M', ...stamps].join('|')})[^\\s/]*\\.(md|txt|json)\\b`).test(bare);
}

/** Stop sounds like the end of a session, and is the end of each turn. */
function endOnStop(hookCode: HookCode): RuleFinding | [] {
  const { hook, scripts, events } = hookCode;
  if (hook.event !== 'Stop' || !CLIENTS[hook.client].events.SessionEnd) return [];
  const script = scripts.find(
    (each) => FOR_THE_END.test(basename(each.file)) || (SAYS_THE_END.test(headOf(each)) && writesNewFile(each)),
  );
  if (!script || events.includes('SessionEnd') || mentions(hookCode, 'stop_hook_active')) return [];
  const { file, bare } = script;
  const cleansUp = SAYS_CLEANUP.test(headOf(script)) || (REMOVES.test(bare) && !OWN_FILES.test(bare));
  const harm = (writesNewFile(script) && 'writes a new file') || (cleansUp && 'cleans up');
  return {
    severity: harm ? 'warning' : 'info',
    message: `${displayPath(file)} is meant for the end of a session, but is on ${eventNameFor(hook, 'Stop')}, so it ${harm || 'runs'} after every turn.`,
    fix: `If it is meant to run once, register it on ${eventNameFor(hook, 'SessionEnd')}.`,
    ...about(hook, 'command'),
  };
}

/** A client with an event for failed calls sends the other one only after a success. */
function failureOnSuccess(hookCode: HookCode): RuleFinding | [] {
  const { hook, scripts, events } = hookCode;
  if (hook.event !== 'PostToolUse' || !CLIENTS[hook.client].events.PostToolUseFailure) return [];
  const script = scripts.find((each) => FOR_FAILURES.test(headOf(each)) && /error|exit_?code/i.test(each.bare));
  if (!script || events.includes('PostToolUseFailure')) return [];
  // input-misread reports a read of a field that only a failure has.
  if (script.reads.some(({ path }) => /error|exit_?code/i.test(path.join()))) return [];
  return {
    severity: 'warning',
    message: `${displayPath(script.file)} is meant for failed calls, but is on ${eventNameFor(hook, 'PostToolUse')}, which comes only after a call has succeeded.`,
    fix: `Register it on ${eventNameFor(hook, 'PostToolUseFailure')}.`,
    ...about(hook, 'command'),
  };
}

/** A hook that takes the new text from the call may well format that. */
function formatterBeforeEdit(hookCode: HookCode, context: DoctorContext): RuleFinding | [] {
  const { hook, events, all } = hookCode;
  const isForEdits = !matches(hook.matcher, 'Bash') && ['Edit', 'Write'].some((tool) => matches(hook.matcher, tool));
  if (hook.event !== 'PreToolUse' || !isForEdits || events.includes('PostToolUse')) return [];
  const [rewrite] = rewritesOf(hookCode, context);
  if (!rewrite || all.some(({ bare }) => /new_?str|[."']contents?\b|updatedInput/i.test(bare))) return [];
  return {
    severity: 'warning',
    message: `${hook.name} runs ${rewrite.tool} before the edit is made, so the new text is never formatted.`,
    fix: `Register it on ${eventNameFor(hook, 'PostToolUse')}.`,
    ...about(hook, 'command'),
  };
}

export const eventMistaken = defineRule({
  id: 'event-mistaken',
  // A formatter runs before the edit, or a script for failed calls is on the event that follows only a success. Or one
  // for the end of a session is on Stop, which comes after every turn.
  // Unless that one cleans up or writes a new file each time, it is a note.
  description: 'A script is on another event than the one that it is written for',
  check: (context) =>
    hookCodes(context).flatMap((hookCode) =>
      [endOnStop(hookCode), failureOnSuccess(hookCode), formatterBeforeEdit(hookCode, context)].flat(),
    ),
});
