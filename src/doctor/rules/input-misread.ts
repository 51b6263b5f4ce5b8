import { isToolEvent } from '../../model/events.js';
import type { Call } from '../../shell/trace.js';
import { type HookCode, hookCodes, type Script } from '../analysis/hook-code.js';
import { type Code, READS_STDIN } from '../analysis/scripts/code.js';
import { type CodeFlaw, warningsIn } from '../code-findings.js';
import { defineRule } from '../rule.js';

/** Each field of a payload, with what other tools and tutorials call it. */
const MISNOMERS: Record<string, string> = {
  tool_input: 'toolInput|tool_args|toolArgs|tool_parameters|tool_params',
  tool_name: 'toolName',
  tool_response: 'toolResponse|tool_output|toolOutput|tool_result|toolResult',
  file_path: 'filePath|filepath',
  prompt: 'user_prompt|userPrompt',
  stop_hook_active: 'stopHookActive',
  session_id: 'sessionId',
  transcript_path: 'transcriptPath',
};

/** The field that an event's input is too early to have. */
const LATER_FIELDS: Record<string, string> = {
  PreToolUse: 'tool_response',
  Stop: 'tool_input',
  SessionStart: 'tool_input',
  UserPromptSubmit: 'tool_input',
};

/** A read of a field: `.name`, `["name"]` or `.get("name"`. */
const access = (names: string) => new RegExp(`(?:\\.|\\[["']|\\.get\\(["'])(${names})\\b(?!\\s*=[^=])`);

const mentions = ({ all }: HookCode, word: string) => all.some(({ bare }) => new RegExp(`\\b${word}\\b`).test(bare));

function misnamedField({ bare }: Code, hookCode: HookCode): CodeFlaw | undefined {
  for (const [field, names] of Object.entries(MISNOMERS)) {
    const wrong = access(names).exec(bare);
    if (!wrong || mentions(hookCode, field)) continue;
    // A tool's response does have a filePath.
    if (field === 'file_path' && (mentions(hookCode, 'tool_response') || !isToolEvent(hookCode.hook.event))) continue;
    return {
      start: wrong.index,
      problem: `reads "${wrong[1]}", which is not in its input, so it gets nothing`,
      fix: `Read "${field}".`,
    };
  }
  return undefined;
}

function outsideToolInput({ bare }: Code, hookCode: HookCode): CodeFlaw | undefined {
  if (!isToolEvent(hookCode.hook.event) || mentions(hookCode, 'tool_input')) return undefined;
  const filter = /\bjq\b[^|\n]*?["' ](\.(?:(?:input|params|parameters|args|arguments)\.)?(command|file_path))\b/.exec(
    bare,
  );
  if (filter)
    return {
      start: filter.index,
      problem: `reads ${filter[1]}, which is not in its input, so it gets nothing`,
      fix: `Read .tool_input.${filter[2]}.`,
    };
  const payload = /(\w+)\s*=\s*(?:json\.loads?|JSON\.parse)\(/.exec(bare)?.[1];
  const shallow = payload && new RegExp(`\\b${payload}\\??${access('command|file_path').source}`).exec(bare);
  if (!shallow) return undefined;
  return {
    start: shallow.index,
    problem: `reads "${shallow[1]}" at the top level of its input, so it gets nothing`,
    fix: 'Read it from "tool_input".',
  };
}

function fieldOfLaterEvent({ bare }: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { event } = hookCode.hook;
  const field = LATER_FIELDS[event];
  if (!field || hookCode.events.length > 1 || mentions(hookCode, 'hook_event_name')) return undefined;
  const read = access(field).exec(bare);
  if (!read) return undefined;
  return {
    start: read.index,
    problem: `reads "${field}", which a ${event} hook does not get`,
    fix: 'Register it on PostToolUse.',
  };
}

function wrongField(code: Code, hookCode: HookCode): CodeFlaw | undefined {
  if (hookCode.hook.usesDialect || !READS_STDIN.test(code.bare)) return undefined;
  return misnamedField(code, hookCode) ?? outsideToolInput(code, hookCode) ?? fieldOfLaterEvent(code, hookCode);
}

function drainsStdin({ values: [name, ...args], fed, inFunction }: Call): boolean {
  if (fed || inFunction) return false;
  const operands = args.filter((arg) => !arg.startsWith('-'));
  if (name === 'cat') return operands.length === 0;
  return name === 'jq' && operands.length === 1 && !args.some((arg) => /^-\w*n|^--(null|version)/.test(arg));
}

function readTwice({ trace }: Code): CodeFlaw | undefined {
  const [first, second] = trace?.calls.filter(drainsStdin) ?? [];
  if (!first || !second || first.conditions) return undefined;
  return {
    start: second.start,
    problem: 'reads stdin a second time, when it is empty',
    fix: 'Read it once, as in input=$(cat), and pipe "$input" to each command.',
  };
}

function readsTerminal({ trace, bare }: Code): CodeFlaw | undefined {
  const start = trace
    ? trace.redirects.find(({ operator, target }) => operator === '<' && target === '/dev/tty')?.start
    : /open(Sync)?\(["']\/dev\/tty["'](, *["']r\+?["'])?\)/.exec(bare)?.index;
  if (start === undefined) return undefined;
  return {
    start,
    problem: 'reads from the terminal, which a hook does not have',
    fix: 'To ask the user, reply with "permissionDecision": "ask".',
  };
}

function readsArgument({ launch, bare, variables, trace }: Script, { hook, all }: HookCode): CodeFlaw | undefined {
  const hasArguments = launch.index < launch.call.values.length - 1;
  if (hasArguments || !isToolEvent(hook.event) || all.some((code) => READS_STDIN.test(code.bare))) return undefined;
  // In a shell function, $1 is that function's own.
  if (trace && trace.functions.size > 0) return undefined;
  const start = trace
    ? variables.find(({ name, hasFallback }) => name === '1' && !hasFallback)?.start
    : /\bsys\.argv\[1\]|\bprocess\.argv\[2\]/.exec(bare)?.index;
  if (start === undefined) return undefined;
  return {
    start,
    problem: 'reads an argument, but is given none, and never reads stdin',
    fix: "A hook's input is the JSON on its stdin.",
  };
}

export const inputMisread = defineRule({
  id: 'input-misread',
  description: 'A hook looks for its input where it is not',
  check: (context) =>
    hookCodes(context).flatMap((hookCode) => {
      const { hook, own, scripts } = hookCode;
      const flawsOf = (code: Code) => [wrongField(code, hookCode), readTwice(code), readsTerminal(code)];
      return [
        ...own.flatMap((code) => warningsIn(hook, code, flawsOf(code))),
        ...scripts.flatMap((script) => warningsIn(hook, script, [readsArgument(script, hookCode)])),
      ];
    }),
});
