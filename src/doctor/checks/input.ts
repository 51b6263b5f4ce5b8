import { DIAGNOSTICS } from '../../clients/index.js';
import { isToolEvent } from '../../model/events.js';
import type { Call } from '../../shell/trace.js';
import { type HookCode, hookCodes, nameOf, placeIn } from '../analysis/hook-code.js';
import type { Code } from '../analysis/scripts/code.js';
import type { DoctorContext } from '../context.js';
import type { Finding } from '../finding.js';

// Hooks that look for their input where the client does not put it.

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
const READS_STDIN = /stdin|STDIN|Stdin|\bjq\b|\bcat\b|\bread\b|readFileSync\(0|\binput\(|open\(0|ARGF|<>/;

function unsetVariables({ hook, own, all, events }: HookCode, { env }: DoctorContext): Finding[] {
  const explain = DIAGNOSTICS[hook.client].unsetVariable;
  const isSetHere = (name: string) => name in env || all.some(({ trace }) => trace?.assigned.has(name));
  return own.flatMap((code) => {
    const reads = code.variables;
    // A script that also reads stdin and tests the variable takes it as an option.
    const isOptional = (name: string) =>
      reads.some((read) => read.name === name && read.hasFallback) ||
      (code.file !== undefined &&
        new RegExp(`-[nzv] "?\\$?\\{?${name}\\b`).test(code.bare) &&
        (READS_STDIN.test(code.bare) || name.startsWith('CLAUDE_PLUGIN')));
    const firstReads = reads.filter((read, index) => reads.findIndex(({ name }) => name === read.name) === index);
    return firstReads.flatMap(({ name, start }): Finding[] => {
      const unset = explain?.(name, hook);
      if (!unset || events.some((event) => !explain?.(name, { ...hook, event })) || isSetHere(name) || isOptional(name))
        return [];
      return [
        {
          id: 'variable-unset',
          severity: code.file ? 'warning' : 'error',
          message: `${nameOf(hook, code)} reads $${name}, which ${unset.why}, so it gets an empty value.`,
          fix: unset.fix,
          ...placeIn(hook, code, start),
        },
      ];
    });
  });
}

const misread = (body: HookCode, code: Code, start: number, problem: string, fix: string): Finding[] => [
  {
    id: 'input-misread',
    severity: 'warning',
    message: `${nameOf(body.hook, code)} ${problem}.`,
    fix,
    ...placeIn(body.hook, code, start),
  },
];

/** A read of a field: `.name`, `["name"]` or `.get("name"`. */
const access = (names: string) => new RegExp(`(?:\\.|\\[["']|\\.get\\(["'])(${names})\\b(?!\\s*=[^=])`);

function wrongField(body: HookCode, code: Code): Finding[] {
  const { hook, all } = body;
  const mentions = (word: string) => all.some(({ bare }) => new RegExp(`\\b${word}\\b`).test(bare));
  if (!READS_STDIN.test(code.bare)) return [];
  for (const [field, names] of Object.entries(MISNOMERS)) {
    const wrong = access(names).exec(code.bare);
    if (
      wrong &&
      !mentions(field) &&
      !(field === 'file_path' && (mentions('tool_response') || !isToolEvent(hook.event)))
    )
      return misread(
        body,
        code,
        wrong.index,
        `reads "${wrong[1]}", which is not in its input, so it gets nothing`,
        `Read "${field}".`,
      );
  }
  const bare = /\bjq\b[^|\n]*?["' ](\.(?:(?:input|params|parameters|args|arguments)\.)?(command|file_path))\b/.exec(
    code.bare,
  );
  if (bare && isToolEvent(hook.event) && !mentions('tool_input'))
    return misread(
      body,
      code,
      bare.index,
      `reads ${bare[1]}, which is not in its input, so it gets nothing`,
      `Read .tool_input.${bare[2]}.`,
    );
  const payload = /(\w+)\s*=\s*(?:json\.loads?|JSON\.parse)\(/.exec(code.bare)?.[1];
  const shallow = payload && new RegExp(`\\b${payload}\\??${access('command|file_path').source}`).exec(code.bare);
  if (shallow && isToolEvent(hook.event) && !mentions('tool_input'))
    return misread(
      body,
      code,
      shallow.index,
      `reads "${shallow[1]}" at the top level of its input, so it gets nothing`,
      'Read it from "tool_input".',
    );
  const early =
    hook.event === 'PreToolUse'
      ? 'tool_response'
      : /^(Stop|SessionStart|UserPromptSubmit)$/.test(hook.event)
        ? 'tool_input'
        : undefined;
  const absent = early && !mentions('hook_event_name') && access(early).exec(code.bare);
  return absent && body.events.length === 1
    ? misread(
        body,
        code,
        absent.index,
        `reads "${early}", which a ${hook.event} hook does not get`,
        'Register it on PostToolUse.',
      )
    : [];
}

function drainsStdin({ values: [name, ...args], fed, inFunction }: Call): boolean {
  const operands = args.filter((arg) => !arg.startsWith('-'));
  if (fed || inFunction) return false;
  return name === 'cat'
    ? operands.length === 0
    : name === 'jq' && operands.length === 1 && !args.some((arg) => /^-\w*n|^--(null|version)/.test(arg));
}

function readTwice(body: HookCode, code: Code): Finding[] {
  const [first, second] = code.trace?.calls.filter(drainsStdin) ?? [];
  if (!first || !second || first.conditions) return [];
  return misread(
    body,
    code,
    second.start,
    'reads stdin a second time, when it is empty',
    'Read it once, as in input=$(cat), and pipe "$input" to each command.',
  );
}

function readsArguments(body: HookCode): Finding[] {
  return body.scripts.flatMap((script) => {
    const { launch, bare, variables, trace } = script;
    if (launch.index < launch.call.values.length - 1 || body.all.some((code) => READS_STDIN.test(code.bare))) return [];
    const inShell = variables.find(
      ({ name, hasFallback }) => name === '1' && !hasFallback && trace?.functions.size === 0,
    );
    const start = trace ? inShell?.start : /\bsys\.argv\[1\]|\bprocess\.argv\[2\]/.exec(bare)?.index;
    if (start === undefined || !isToolEvent(body.hook.event)) return [];
    return misread(
      body,
      script,
      start,
      'reads an argument, but is given none, and never reads stdin',
      "A hook's input is the JSON on its stdin.",
    );
  });
}

function asksTerminal(body: HookCode, code: Code): Finding[] {
  const read = code.trace?.redirects.find(({ operator, target }) => operator === '<' && target === '/dev/tty');
  const start = code.trace ? read?.start : /open(Sync)?\(["']\/dev\/tty["'](, *["']r\+?["'])?\)/.exec(code.bare)?.index;
  if (start === undefined) return [];
  return misread(
    body,
    code,
    start,
    'reads from the terminal, which a hook does not have',
    'To ask the user, reply with "permissionDecision": "ask".',
  );
}

export function misreadInput(context: DoctorContext): Finding[] {
  return hookCodes(context).flatMap((body) => [
    ...unsetVariables(body, context),
    ...body.own.flatMap((code) => [
      ...(body.hook.usesDialect ? [] : wrongField(body, code)),
      ...readTwice(body, code),
      ...asksTerminal(body, code),
    ]),
    ...readsArguments(body),
  ]);
}
