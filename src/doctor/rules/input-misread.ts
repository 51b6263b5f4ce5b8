import { isToolEvent, rulesOf } from '../../model/events.js';
import type { Call } from '../../shell/trace.js';
import { type HookCode, hookCodes, looksUp, type Script, servesOtherClients } from '../analysis/hook-code.js';
import { type Code, type FieldRead, languageOfProgram, READS_STDIN, TERMINAL } from '../analysis/scripts/code.js';
import { bodyOf } from '../analysis/scripts/shell-functions.js';
import { type CodeFlaw, warningsIn } from '../code-findings.js';
import { eventNameFor, protocolOf } from '../hooks.js';
import { defineRule } from '../rule.js';

/** Each field of a payload, with what other tools and tutorials call it. */
const MISNOMERS: Record<string, RegExp> = {
  tool_input: /^(toolInput|tool_args|toolArgs|tool_parameters|tool_params|input|params|parameters|args|arguments)$/,
  tool_name: /^(toolName|tool)$/,
  tool_response: /^(toolResponse|tool_output|toolOutput|tool_result|toolResult|result|output|response)$/,
  prompt: /^(user_prompt|userPrompt|user_message|userMessage|user_input|message)$/,
  stop_hook_active: /^stopHookActive$/,
  session_id: /^sessionId$/,
  transcript_path: /^(transcriptPath|transcript)$/,
  hook_event_name: /^(hookEventName|hook_event|hook_type|event_name|event_type)$/,
};
const TOOL_ARGUMENT = /^(command|file_path)$/;

function wrongField({ path, start, hasAlternative }: FieldRead, hookCode: HookCode): CodeFlaw | undefined {
  const { hook, events } = hookCode;
  const { inputFields, absentField } = protocolOf(hook);
  const [top = '', inner] = path;
  const flaw = (why: string, fix: string) => ({
    start,
    problem: `reads "${path.join('.')}", which ${why}, so it gets nothing`,
    fix,
  });
  const sent = events.flatMap(inputFields);
  const absent = 'is not in its input';
  if (sent.includes(top)) {
    if (top === 'tool_input' && /^file[pP]ath$/.test(inner ?? '') && !looksUp(hookCode, 'file_path'))
      return flaw(absent, 'Read "file_path".');
    const field = path.length === 2 && events.length === 1 && !hasAlternative ? absentField(path, hook) : undefined;
    const hasOtherWay = field?.instead ? looksUp(hookCode, field.instead) : servesOtherClients(hookCode);
    return field && !hasOtherWay ? flaw(field.why, field.fix) : undefined;
  }
  const meant = Object.keys(MISNOMERS).find((field) => sent.includes(field) && MISNOMERS[field]?.test(top));
  if (meant) return looksUp(hookCode, meant) ? undefined : flaw(absent, `Read "${meant}".`);
  if (TOOL_ARGUMENT.test(top) && sent.includes('tool_input'))
    return looksUp(hookCode, 'tool_input') ? undefined : flaw(absent, `Read .tool_input.${top}.`);
  const isOfTool = top === 'tool_input' || top === 'tool_response';
  if (
    !isOfTool ||
    hasAlternative ||
    events.length > 1 ||
    looksUp(hookCode, 'hook_event_name') ||
    rulesOf(hook.event).unmerged
  )
    return undefined;
  return flaw(
    `a ${eventNameFor(hook, hook.event)} hook does not get`,
    `Register it on ${eventNameFor(hook, 'PostToolUse')}.`,
  );
}

/** One mistake in each piece of code is enough to show. */
function firstWrongField({ reads }: Code, hookCode: HookCode): CodeFlaw | undefined {
  return reads.map((read) => wrongField(read, hookCode)).find(Boolean);
}

/** An interpreter that gets its program from a here-document has used up its stdin on that. */
function programOnStdin({ trace, text }: Code): CodeFlaw | undefined {
  const call = trace?.calls.find(({ values: [program = '', first = '-'], feed }) => {
    if (feed?.kind !== 'document' || first !== '-' || !/^(python|javascript)$/.test(languageOfProgram(program) ?? ''))
      return false;
    return /\bjson\.load\(sys\.stdin|sys\.stdin\.read\(|in sys\.stdin\b|readFileSync\((0|.\/dev\/stdin)/.test(
      text.slice(feed.start, feed.end),
    );
  });
  if (!call) return undefined;
  return {
    start: call.start,
    problem: `gives ${call.values[0]} its program in a here-document, which takes the place of stdin, so the program reads no input`,
    fix: 'Put the program in a file or an argument, or pass the input in a variable.',
  };
}

function drainsStdin({ values: [name, ...args], words, fed }: Call): boolean {
  // "$@" may be any number of arguments, a file among them.
  if (fed || words.some(({ text }) => /\$\{?[@*]/.test(text))) return false;
  const operands = args.filter((arg) => !arg.startsWith('-'));
  if (name === 'cat') return operands.length === 0;
  return name === 'jq' && operands.length === 1 && !args.some((arg) => /^-\w*n|^--(null|version)/.test(arg));
}

function readTwice({ trace }: Code, { all }: HookCode): CodeFlaw | undefined {
  const drains = (call: Call) =>
    drainsStdin(call) || (!call.fed && bodyOf(call.values[0], all)?.certain.some(drainsStdin));
  const [first, second] = trace?.calls.filter((call) => !call.inFunction && drains(call)) ?? [];
  if (!first || !second || first.conditions) return undefined;
  return {
    start: second.start,
    problem: 'reads stdin a second time, when it is empty',
    fix: 'Read it once, as in input=$(cat), and pipe "$input" to each command.',
  };
}

function readsTerminal({ uses }: Code): CodeFlaw | undefined {
  const start = uses.find(({ path, action }) => path === TERMINAL && action === 'reads')?.start;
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
    ? variables.find(({ name, fallback }) => name === '1' && !fallback)?.start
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
      const flawsOf = (code: Code) => [
        firstWrongField(code, hookCode),
        programOnStdin(code),
        readTwice(code, hookCode),
        readsTerminal(code),
      ];
      return [
        ...own.flatMap((code) => warningsIn(hook, code, flawsOf(code))),
        ...scripts.flatMap((script) => warningsIn(hook, script, [readsArgument(script, hookCode)])),
      ];
    }),
});
