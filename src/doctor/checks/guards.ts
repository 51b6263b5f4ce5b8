import { rulesOf } from '../../model/events.js';
import { type HookCode, hookCodes, nameOf, placeIn } from '../analysis/hook-code.js';
import { type Code, linesUpTo } from '../analysis/scripts/code.js';
import type { DoctorContext } from '../context.js';
import type { Finding } from '../finding.js';
import { about } from '../hooks.js';

// Heuristics on how a hook blocks. Each points at the line that it went by.

const REFUSAL =
  /\b(block(ed|ing)|den(y|ied)|refus\w+|reject\w*|forbidden|not (allowed|permitted)|prohibited|disallowed)\b|⛔|🚫/i;
const NOT_A_REFUSAL = /\b(not|non|never|without|would( be| have)?|un)[- ]?block|permission denied/i;
const TROUBLE =
  /\b(except|catch|rescue|err != nil|command -v|which|usage|not (found|installed)|invalid|bad|empty|pars(e|ing)|required|missing|cd|source|mkdir|isinstance|typeof|is None)\b|-z |! -[a-z] |["'] not in \w+:|if \(?(not |!)[\w.]+[:)]/i;
const ANNOUNCES =
  /\b(echo|print|console\.\w+|write|raise \w+|throw new \w+)[( ]\s*f?["'`][^\w\n]{0,6}(blocked|denied|refused|rejected)\b/i;
const BLOCKING_REPLY = /\bdecision\W{1,8}block\b|(permissionDecision|behavior)\W{1,8}(deny|ask)\b/;
const ANY_DECISION = /\bdecision\b|permissionDecision|\bcontinue\\?["']?\s*:/;

/** The first place at which the hook's own code blocks, by its exit code or its reply. */
function blockIn({ own }: HookCode): { code: Code; start: number; byExit: boolean } | undefined {
  for (const code of own) {
    const exit = code.exits.find((each) => each.code === 2);
    const start = exit?.start ?? BLOCKING_REPLY.exec(code.bare)?.index;
    if (start !== undefined) return { code, start, byExit: Boolean(exit) };
  }
  return undefined;
}

const mayBlock = ({ all }: HookCode) =>
  all.some(({ exits, bare }) => ANY_DECISION.test(bare) || exits.some(({ code }) => code === 2 || code === undefined));

/** Whether what was last printed before this place, on the way to it, is a refusal. */
function saysNo({ prints, bare, language }: Code, offset: number): boolean {
  const near = linesUpTo(bare, offset, 4);
  const said = prints.filter(({ start, end }) => start < offset && bare.slice(end, offset).split('\n').length <= 4);
  const texts =
    language === 'other'
      ? [near]
      : [...said.map(({ start, end }) => bare.slice(start, end)), linesUpTo(bare, offset, 1)];
  return texts.some((text) => REFUSAL.test(text) && !NOT_A_REFUSAL.test(text));
}

/** The code from the test that leads to this place. */
function branchOf({ bare }: Code, offset: number): string {
  const lines = linesUpTo(bare, offset, 5);
  const before = lines.slice(0, lines.lastIndexOf('\n') + 1 + offset - (bare.lastIndexOf('\n', offset) + 1));
  return lines.slice([...before.matchAll(/\b(if|elif|unless|except|catch|rescue)\b/g)].at(-1)?.index ?? 0);
}

const cannotBlock = (message: string, fix: string, place: ReturnType<typeof placeIn>): Finding[] => [
  { id: 'guard-cannot-block', severity: 'warning', message, fix, ...place },
];

function wrongExit(body: HookCode): Finding[] {
  const { hook, own } = body;
  if (hook.failClosed || !['PreToolUse', 'UserPromptSubmit', 'Stop', 'SubagentStop'].includes(hook.event)) return [];
  const isToothless = !mayBlock(body);
  // A hook that examines the call, has no way to block and fails on purpose means to block, in whatever language it says so.
  const examines =
    isToothless && !rulesOf(hook.event).loops && own.some(({ bare }) => /\btool_input\b|\bprompt\b/.test(bare));
  for (const code of own) {
    const replies = (start: number) => BLOCKING_REPLY.test(linesUpTo(code.bare, start, 12));
    const exit = code.exits.find(({ code: status, start }) => {
      if (status === undefined || status === 2 || replies(start)) return false;
      if (status === 0) return isToothless && hook.event === 'PreToolUse' && saysNo(code, start);
      return saysNo(code, start) || (examines && !TROUBLE.test(branchOf(code, start)));
    });
    if (exit) {
      const message = `${nameOf(hook, code)} refuses with exit code ${exit.code}, but only exit code 2 blocks, so the agent goes ahead.`;
      return cannotBlock(message, 'Exit 2, with the reason on stderr.', placeIn(hook, code, exit.start));
    }
    const announced = isToothless && !rulesOf(hook.event).loops ? ANNOUNCES.exec(code.bare) : undefined;
    if (announced) {
      const message = `${nameOf(hook, code)} says that it blocks, but never exits with code 2 or replies with a decision, so the agent goes ahead.`;
      return cannotBlock(message, 'Exit 2, with the reason on stderr.', placeIn(hook, code, announced.index));
    }
  }
  return [];
}

/** `guard.sh || true`, `guard.sh | tee log` and `guard.sh &` all lose the guard's exit code. */
function swallowedExit({ hook, scripts, command, inline }: HookCode): Finding[] {
  const script = scripts.find(({ exits }) => exits.some(({ code }) => code === 2));
  if (!script || !rulesOf(hook.event).blocks || !command.traces[0].calls.includes(script.launch.call)) return [];
  const rest = command.code.slice(script.launch.call.end);
  const tail = /^\s*(\|\|\s*(true|:|exit 0|echo\b[^;&]*)\s*$|\|(?!\|).*|&\s*$|;\s*(true|exit 0)\s*$)/.exec(rest)?.[1];
  if (!tail || /\$\?|exit 2/.test(rest)) return [];
  const message = `${hook.name} blocks with exit code 2, but "${tail.trim()}" after it hides that code, so nothing is ever blocked.`;
  return cannotBlock(
    message,
    'Make the script the last thing that the command runs.',
    placeIn(hook, inline, script.launch.call.start),
  );
}

function powerless(body: HookCode): Finding[] {
  const { hook, events } = body;
  const block = blockIn(body);
  if (!block) return [];
  const { blocks, unmerged } = rulesOf(hook.event);
  const place = placeIn(hook, block.code, block.start);
  const isShared = events.length > 1;
  const onlyWakes = hook.fields.asyncRewake === true && hook.event !== 'PreToolUse';
  if (
    blocks &&
    (hook.fields.async === true || hook.fields.asyncRewake === true) &&
    !onlyWakes &&
    !(isShared && hook.event !== 'PreToolUse')
  ) {
    const message = `${hook.name} means to block, but it is async: the client does not wait for it, so it blocks nothing.`;
    return cannotBlock(message, 'Remove "async".', { ...about(hook, 'async'), excerpt: place.excerpt });
  }
  if (isShared || unmerged) return [];
  const refuses = !block.byExit || saysNo(block.code, block.start);
  if (!blocks && refuses && (block.byExit || hook.event !== 'PermissionRequest')) {
    const fix =
      hook.event === 'PermissionRequest'
        ? 'Reply with hookSpecificOutput.decision.behavior "deny".'
        : 'Block on PreToolUse or UserPromptSubmit instead.';
    return cannotBlock(
      `${nameOf(hook, block.code)} means to block, but that has no effect on ${hook.event}.`,
      fix,
      place,
    );
  }
  const looksAtResult = body.all.some(({ bare }) => /tool_response/.test(bare));
  if (
    hook.event !== 'PostToolUse' ||
    !block.byExit ||
    !refuses ||
    looksAtResult ||
    !/\bcommand\b/.test(block.code.bare.replaceAll('command -v', ''))
  )
    return [];
  return cannotBlock(
    `${nameOf(hook, block.code)} refuses a call on PostToolUse, when the tool has already run.`,
    'Register it on PreToolUse.',
    place,
  );
}

function endlessStop(body: HookCode): Finding[] {
  const { hook, all, events } = body;
  if (!rulesOf(hook.event).loops || !rulesOf(hook.event).blocks || hook.fields.async) return [];
  // Context on a Stop sends the agent round again, as a block does.
  const speaker = body.own.find(
    ({ bare }) => bare.includes('additionalContext') && bare.includes('hookSpecificOutput'),
  );
  const block = blockIn(body) ?? (speaker && { code: speaker, start: speaker.bare.indexOf('additionalContext') });
  if (!block || all.some(({ bare }) => /stop_?hook_?active/i.test(bare))) return [];
  if (events.some((event) => !rulesOf(event).loops)) return [];
  // A marker or a counter on disk is another way out of the loop.
  const hasMemory = all.some(
    ({ uses, bare }) =>
      uses.some(({ action }) => action === 'overwrites' || action === 'deletes') || /\btouch\b/.test(bare),
  );
  return [
    {
      id: 'stop-loop',
      severity: hasMemory ? 'info' : 'warning',
      message: `${nameOf(hook, block.code)} blocks ${hook.event} and never looks at stop_hook_active, so while its reason holds the agent is sent round again and again.`,
      fix: 'Exit 0 when stop_hook_active is true in the input.',
      ...placeIn(hook, block.code, block.start),
    },
  ];
}

export function weakGuards(context: DoctorContext): Finding[] {
  return hookCodes(context)
    .filter(({ hook }) => !hook.usesDialect)
    .flatMap((body) => [wrongExit, swallowedExit, powerless, endlessStop].flatMap((check) => check(body)));
}
