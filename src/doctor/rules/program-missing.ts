import { isPosixUtility, isPowerShellAlias } from '../../shell/posix-programs.js';
import { testsFor } from '../../shell/system-bound.js';
import type { Call, Trace } from '../../shell/trace.js';
import { isKnown } from '../../shell/values.js';
import { programPosition, unwrap } from '../../shell/wrappers.js';
import { variable } from '../../support/environment.js';
import { basename, join } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { findProgram } from '../../support/programs.js';
import { isWindows } from '../../support/system.js';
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

const REFUSAL = /["'](deny|block|ask)\\?["']/;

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

/** The wrappers of a call, such as `timeout`, and then its program. */
function programsOf(values: readonly string[]): { program: string; isWrapper: boolean }[] {
  const inner = unwrap(values);
  const isWrapper = inner !== undefined && !inner.isRunner;
  return [{ program: values[0] ?? '', isWrapper }, ...(isWrapper ? programsOf(inner.words) : [])];
}

/** The program that a call such as `command -v jq` looks for. */
function lookedUp({ values }: Call): string | undefined {
  const program = values.at(-1) ?? '';
  return isKnown(program) && testsFor(values.join(' '), program) && !/^(echo|printf)$/.test(values[0] ?? '')
    ? program
    : undefined;
}

function mayChangePath({ assigned, calls }: Trace): boolean {
  return assigned.has('PATH') || calls.some(({ values: [name = ''] }) => ['.', 'source', 'eval'].includes(name));
}

/** The first call of each program that the code expects on the PATH. */
function programCalls({ launches }: HookCommand, code: Code, trace: Trace): Map<string, Call> {
  const calls = new Map<string, Call>();
  const used = trace.calls.flatMap((call) => programsOf(call.values).map((each) => ({ ...each, call })));
  for (const { call, program, isWrapper } of used) {
    if (!program || !isKnown(program) || program.includes('/') || calls.has(program)) continue;
    const isScript = launches.some((launch) => launch.call === call && call.values[launch.index] === program);
    if (isScript || BUILT_IN.test(program) || trace.functions.has(program)) continue;
    if (code.file && (!(isWrapper || COMMON_TOOLS.test(program)) || call.conditions)) continue;
    calls.set(program, call);
  }
  return calls;
}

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
  const written = call.words[call.values.indexOf(program)]?.text ?? '';
  if (/\\[\w.]/.test(written.slice(1)))
    return {
      shown: written.replace(/["']/g, ''),
      fix: 'Backslashes do not separate folders here. Write forward slashes.',
    };
  if (program === 'python' && !isAbsent('python3', context)) return { shown: program, fix: 'Write python3.' };
  if (program === 'python3' && isWindows && !isAbsent('python', context))
    return { shown: program, fix: 'Write python.' };
  return { shown: program, fix: 'Install it, or add its folder to the PATH that the client is started with.' };
}

/** After a tool has run, a refusal is only feedback. */
const isGuard = ({ hook, own }: HookCode) =>
  hook.event !== 'PostToolUse' &&
  protocolOf(hook).blocksOn(hook.event) &&
  own.some(({ exits, bare }) => exits.some(({ code }) => code === 2) || REFUSAL.test(bare));

/** Each `exit` that is taken when programs are absent, as in `command -v jq || exit 0`, and that refuses nothing. */
function waysOut({ text }: Code, { calls }: Trace): { programs: string[]; start: number }[] {
  return calls.flatMap(({ values: [name, code], conditions, subshell, start }) => {
    if (name !== 'exit' || subshell || !['0', '1', undefined].includes(code)) return [];
    const tests = calls.filter(
      (call) => call.start < start && lookedUp(call) && conditions.includes(text.slice(call.start, call.end)),
    );
    const last = tests.at(-1);
    if (!last) return [];
    const between = text.slice(last.end, start);
    const isOnFailure =
      /!\s+$/.test(text.slice(Math.max(0, last.start - 9), last.start)) !== /^\s*\|\||\belse\b/.test(between);
    const otherConditions = tests.reduce(
      (rest, test) => rest.replace(text.slice(test.start, test.end), ''),
      conditions,
    );
    if (!isOnFailure || /\w/.test(otherConditions) || REFUSAL.test(between)) return [];
    return { programs: tests.flatMap((test) => lookedUp(test) ?? []), start: last.start };
  });
}

function inCalls(hookCode: HookCode, code: Code, trace: Trace, context: DoctorContext): RuleFinding[] {
  const { hook, command } = hookCode;
  if (mayChangePath(trace)) return [];
  const inPowerShell = command.inPowerShell && trace === command.traces[0];
  const bash =
    isWindows && !inPowerShell && (code.file || !command.argv) ? gitBashFor(hook.client, context.env) : undefined;
  const place = (start: number) => (trace === code.trace ? placeIn(hook, code, start) : about(hook, 'command'));
  const givenUp = (isGuard(hookCode) ? waysOut(code, trace) : [])
    .filter(({ programs }) => programs.every((program) => isAbsent(program, context, bash)))
    .map(
      ({ programs: [program = ''], start }): RuleFinding => ({
        severity: 'warning',
        message: `${nameOf(hook, code)} gives up without ${program}, which is not on the PATH here, so it lets everything through.`,
        fix: `Install ${program}. A guard that cannot check should refuse: print the reason on stderr, and exit 2.`,
        cause: { key: `without ${program}`, spansFiles: true },
        ...place(start),
      }),
    );
  const failing = [...programCalls(command, code, trace)].flatMap(([program, call]): RuleFinding | [] => {
    // `system-mismatch` reports the utilities.
    if (inPowerShell && (isPowerShellAlias(program) || isPosixUtility(program))) return [];
    if (!isAbsent(program, context, bash) || testsFor(code.bare, program)) return [];
    if (!code.file && hasAlternative(call, trace, context)) return [];
    const isInterpreter = command.launches.some(({ interpreter }) => interpreter === program);
    const blocks = hook.failClosed || protocolOf(hook).blocksWith(NOT_FOUND);
    const cost = hook.event === 'PreToolUse' && !blocks ? 'fails and stops nothing' : 'fails';
    const { shown, fix } = advise(program, call, context);
    return {
      severity: isInterpreter ? 'error' : 'warning',
      message: `${nameOf(hook, code)} runs ${shown}, which is not on the PATH here, so it ${cost}.`,
      fix,
      cause: { key: program, spansFiles: true },
      ...place(call.start),
    };
  });
  return [...failing, ...givenUp];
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
      cause: { key: basename(absent), spansFiles: true },
      ...placeIn(hook, script, 0),
    },
  ];
}

export const programMissing = defineRule({
  id: 'program-missing',
  // An interpreter, a wrapper such as `timeout`, or another program is not on the `PATH`. This also covers a guard that
  // then lets everything through, as after `command -v jq || exit 0`.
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
