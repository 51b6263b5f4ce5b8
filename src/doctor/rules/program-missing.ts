import { isPosixUtility, isPowerShellAlias } from '../../shell/posix-programs.js';
import type { Call, Trace } from '../../shell/trace.js';
import { isKnown } from '../../shell/values.js';
import { programPosition } from '../../shell/wrappers.js';
import { variable } from '../../support/environment.js';
import { basename, join } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { findProgram } from '../../support/programs.js';
import { isWindows } from '../../support/system.js';
import { escapeRegex } from '../../support/text.js';
import { activeShebang, type HookCode, hasBrokenLineEnds, hookCodes, type Script } from '../analysis/hook-code.js';
import { type Code, shebangProgram } from '../analysis/scripts/code.js';
import { nameOf, placeIn } from '../code-findings.js';
import type { DoctorContext } from '../context.js';
import { about, type FoundHook, type HookCommand, isDispatched, protocolOf } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';
import { gitBashFor } from '../this-windows.js';

/** The exit code of a shell that finds no such program. */
const NOT_FOUND = 127;
const BUILT_IN =
  /^([.:[]|alias|bg|break|builtin|cd|command|continue|declare|disown|echo|eval|exec|exit|export|false|fg|getopts|hash|jobs|kill|let|local|mapfile|popd|printf|pushd|pwd|read|readarray|readonly|return|set|shift|shopt|source|test|time|times|trap|true|type|typeset|ulimit|umask|unset|wait)$/;
/** Inside a script, only these are looked for: any other name may be a function of a file that it sources. */
const COMMON_TOOLS = /^(jq|yq|python[\d.]*|node|uv|bun|deno|ruby|perl|sqlite3|curl)$/;

/** Git Bash adds these to the PATH. They count from the folder of its bash.exe, of which it has two. */
const OF_GIT_BASH = ['.', '../usr/bin', '../mingw64/bin', '../../mingw64/bin'];

/** `bash` is the Git Bash that runs the code, if one does. */
function isAbsent(program: string, { env }: DoctorContext, bash?: string): boolean {
  const added = bash ? OF_GIT_BASH.map((folder) => join(bash, '..', folder)) : [];
  const paths = [variable('PATH'), typeof env.PATH === 'string' ? env.PATH : undefined, ...added];
  return paths.every((path) => findProgram(program, path).length === 0);
}

function programOf({ values }: Call): string {
  // A runner such as npx finds or fetches the program by itself, so it is the one that must be installed.
  return values[programPosition(values, { throughRunners: false })] ?? '';
}

function mayChangePath({ assigned, calls }: Trace): boolean {
  return assigned.has('PATH') || calls.some(({ values: [name = ''] }) => ['.', 'source', 'eval'].includes(name));
}

/** The first call of each program that the code expects on the PATH. */
function programCalls({ launches }: HookCommand, code: Code, trace: Trace): Map<string, Call> {
  const calls = new Map<string, Call>();
  for (const call of trace.calls) {
    const program = programOf(call);
    if (!program || !isKnown(program) || program.includes('/') || calls.has(program)) continue;
    const isScript = launches.some((launch) => launch.call === call && call.values[launch.index] === program);
    if (isScript || BUILT_IN.test(program) || trace.functions.has(program)) continue;
    if (code.file && (!COMMON_TOOLS.test(program) || call.conditions)) continue;
    calls.set(program, call);
  }
  return calls;
}

const testsFor = ({ bare }: Code, program: string) =>
  new RegExp(`(command -v|which|type|hash) +${escapeRegex(program)}`).test(bare);

/** In `osascript … || notify-send …`, either program is enough. */
function hasAlternative(call: Call, { calls }: Trace, context: DoctorContext): boolean {
  return calls.some(
    (other) =>
      other !== call &&
      (call.tested || other.tested) &&
      !BUILT_IN.test(programOf(other)) &&
      !other.fed &&
      other.output !== 'elsewhere' &&
      !isAbsent(programOf(other), context),
  );
}

/** What to call the program, and how to get it. */
function advise(program: string, call: Call, context: DoctorContext): { shown: string; fix: string } {
  const written = call.words[0]?.text ?? '';
  if (written.includes('\\'))
    return { shown: written, fix: 'The shell drops backslashes: write the path with forward slashes.' };
  if (program === 'python' && !isAbsent('python3', context)) return { shown: program, fix: 'Write python3.' };
  if (program === 'python3' && isWindows && !isAbsent('python', context))
    return { shown: program, fix: 'Write python.' };
  return { shown: program, fix: 'Install it, or test for it first with "command -v".' };
}

function inCalls({ hook, command }: HookCode, code: Code, trace: Trace, context: DoctorContext): RuleFinding[] {
  if (mayChangePath(trace)) return [];
  const inPowerShell = command.inPowerShell && trace === command.traces[0];
  const bash =
    isWindows && !inPowerShell && (code.file || !command.argv) ? gitBashFor(hook.client, context.env) : undefined;
  return [...programCalls(command, code, trace)].flatMap(([program, call]) => {
    // `system-mismatch` reports the utilities.
    if (inPowerShell && (isPowerShellAlias(program) || isPosixUtility(program))) return [];
    if (!isAbsent(program, context, bash) || testsFor(code, program)) return [];
    if (!code.file && hasAlternative(call, trace, context)) return [];
    const isInterpreter = command.launches.some(({ interpreter }) => interpreter === program);
    const blocks = hook.failClosed || protocolOf(hook).blocksWith(NOT_FOUND);
    const cost = hook.event === 'PreToolUse' && !blocks ? 'fails and stops nothing' : 'fails';
    const { shown, fix } = advise(program, call, context);
    return {
      severity: isInterpreter ? 'error' : 'warning',
      message: `${nameOf(hook, code)} runs ${shown}, which is not on the PATH here, so it ${cost}.`,
      fix,
      ...(trace === code.trace ? placeIn(hook, code, call.start) : about(hook, 'command')),
    };
  });
}

function inShebang(hook: FoundHook, script: Script, context: DoctorContext): RuleFinding[] {
  const shebang = activeShebang(script);
  const bash = isWindows ? gitBashFor(hook.client, context.env) : undefined;
  // On Windows only Git Bash reads a shebang, and it has its own /bin and /usr/bin.
  if (!shebang || (isWindows && (!bash || (hook.command?.inPowerShell && !isDispatched(hook))))) return [];
  const programs = isWindows
    ? [basename(shebangProgram(shebang))].filter((name) => !/^(ba)?sh$/.test(name))
    : [shebang[0] ?? '', shebangProgram(shebang)];
  const absent = programs.find((program) => isAbsent(program, context, bash));
  if (!absent) return [];
  return [
    {
      severity: 'error',
      message: `${displayPath(script.file)} names ${absent} in its shebang, which is not installed here, so it cannot start.`,
      fix: `Install it, or name one that is, as in #!/usr/bin/env ${isWindows ? 'python' : 'python3'}.`,
      ...placeIn(hook, script, 0),
    },
  ];
}

export const programMissing = defineRule({
  id: 'program-missing',
  description: 'An interpreter or program is not installed',
  check: (context) =>
    hookCodes(context).flatMap((hookCode): RuleFinding | RuleFinding[] => {
      const { hook, inline, command, scripts } = hookCode;
      if (command.code.trim() === '')
        return {
          severity: 'error',
          message: `${hook.name} has an empty command, so it does nothing.`,
          fix: 'Write the command, or remove the hook.',
          ...about(hook, 'command'),
        };
      if (context.ci) return [];
      const inCommand = command.traces
        .filter(({ error }) => !error)
        .flatMap((trace) => inCalls(hookCode, inline, trace, context));
      const inScripts = scripts
        .filter((script) => !hasBrokenLineEnds(script))
        .flatMap((script) => [
          ...inShebang(hook, script, context),
          ...(script.trace ? inCalls(hookCode, script, script.trace, context) : []),
        ]);
      return [...inCommand, ...inScripts];
    }),
});
