import { basename } from 'node:path';
import { RUNTIMES } from '../../clients/runtimes.js';
import type { Call, Trace } from '../../shell/trace.js';
import { isKnown } from '../../shell/values.js';
import { programPosition } from '../../shell/wrappers.js';
import { variable } from '../../support/environment.js';
import { realPath } from '../../support/files.js';
import { displayPath } from '../../support/paths.js';
import { isLinux, nodePath, nodeRunsTypeScript, nodeVersion } from '../../support/system.js';
import { escapeRegex } from '../../support/text.js';
import { findProgram } from '../../support/tools.js';
import { type HookCode, hookCodes, nameOf, placeIn, type Script } from '../analysis/hook-code.js';
import { type Code, languageOfProgram, shebangOf, shebangProgram } from '../analysis/scripts/code.js';
import type { DoctorContext } from '../context.js';
import type { Finding } from '../finding.js';
import { about } from '../hooks.js';

// Whether the right program is there to run each piece of code.

const BUILT_IN =
  /^([.:[]|alias|bg|break|builtin|cd|command|continue|declare|disown|echo|eval|exec|exit|export|false|fg|getopts|hash|jobs|kill|let|local|mapfile|popd|printf|pushd|pwd|read|readarray|readonly|return|set|shift|shopt|source|test|time|times|trap|true|type|typeset|ulimit|umask|unset|wait)$/;
/** Inside a script, only these are looked for: any other name may be a function of a file that it sources. */
const COMMON_TOOLS = /^(jq|yq|python[\d.]*|node|uv|bun|deno|ruby|perl|sqlite3|curl)$/;
const LANGUAGES = { shell: 'a shell script', python: 'Python', javascript: 'JavaScript' };

function isAbsent(program: string, { env }: DoctorContext): boolean {
  const paths = [variable('PATH'), typeof env.PATH === 'string' ? env.PATH : undefined];
  return paths.every((path) => findProgram(program, path).length === 0);
}

function lineEnds({ hook }: HookCode, script: Script): Finding[] {
  const { text, language, launch, file } = script;
  const breaks = language === 'shell' ? text.includes('\r\n') : !launch.interpreter && /^#!.*\r\n/.test(text);
  if (!breaks) return [];
  return [
    {
      id: 'script-line-ends',
      severity: 'error',
      message: `${displayPath(file)} has Windows (CRLF) line ends. The carriage return becomes a part of each line's last word, so the script fails.`,
      fix: 'Save it with LF line ends, and keep them so with "eol=lf" in .gitattributes.',
      hook: hook.id,
      file,
      line: 1,
      repair: {
        kind: 'text',
        file,
        summary: 'changed CRLF line ends to LF',
        edit: (old) => old.replaceAll('\r\n', '\n'),
      },
    },
  ];
}

function wrongRunner({ hook }: HookCode, script: Script): Finding[] {
  const { text, language, launch, runner, file } = script;
  const finding = (problem: string, fix: string): Finding[] => [
    {
      id: 'script-shebang',
      severity: 'error',
      message: `${displayPath(file)} ${problem}, so it fails.`,
      fix,
      ...placeIn(hook, script, 0),
    },
  ];
  const shebang = launch.interpreter ? undefined : shebangOf(text);
  if (shebang && basename(shebang[0] ?? '') === 'env' && shebang.length > 2 && !shebang[1]?.startsWith('-') && isLinux)
    return finding('gives env several words, which Linux passes as one', 'Write "env -S" in the shebang.');
  if (!runner && /^(\ufeff|\s+)#!/.test(text) && (language !== 'shell' || script.trace?.bashisms.length))
    return finding(
      'has a byte order mark, a space or a line before its shebang, and is therefore run by sh',
      'Make #! the first two bytes of the file.',
    );
  if (!runner && (language === 'other' ? /\.(rb|pl|php|lua)$/.test(file) : language !== 'shell'))
    return finding(
      'has no shebang, and is therefore run by sh',
      'Add a first line that names its interpreter, such as #!/usr/bin/env python3.',
    );
  const isThisNode = runner === 'node' && realPath(findProgram('node')[0] ?? '') === realPath(nodePath);
  const hasLoader =
    launch.call.values.some((value, at) => at < launch.index && value.startsWith('-')) || (shebang?.length ?? 0) > 2;
  if (/\.[cm]?ts$/.test(file) && isThisNode && !hasLoader && !nodeRunsTypeScript())
    return finding(
      `is TypeScript, which Node ${nodeVersion} cannot run`,
      'Run it with tsx, or use Node 22.18 or later.',
    );
  const spoken = languageOfProgram(runner);
  if (!spoken || language === 'other' || spoken === language || basename(runner) === 'bun') return [];
  return finding(`is ${LANGUAGES[language]}, but is run by ${runner}`, 'Run it with the interpreter of its language.');
}

function bashInSh(body: HookCode, code: Code, runner: string): Finding[] {
  const { hook, command } = body;
  const [first] = code.trace?.bashisms ?? [];
  if (!first || !['', 'sh', 'dash'].includes(basename(runner)) || (!code.file && command.argv)) return [];
  if (code.file && /^(\ufeff|\s+)#!|\bexec .*bash\b/.test(code.text)) return [];
  const worksHere = basename(runner) !== 'dash' && basename(realPath('/bin/sh')) === 'bash';
  const cost = worksHere ? 'so it fails on systems where that is dash, such as Debian and Ubuntu' : 'which lacks it';
  return [
    {
      id: 'shell-mismatch',
      severity: worksHere ? 'info' : first.what.startsWith('&>') ? 'warning' : 'error',
      message: `${nameOf(hook, code)} uses ${first.what}, which is bash syntax, but it is run by /bin/sh, ${cost}.`,
      fix: code.file
        ? 'Start it with #!/usr/bin/env bash, and do not give it to sh.'
        : "Move the command into a script that starts with #!/usr/bin/env bash, or wrap it in bash -c '…'.",
      ...placeIn(hook, code, first.start),
    },
  ];
}

function programOf({ values }: Call): string {
  // A runner such as npx finds or fetches the program by itself, so it is the one that must be installed.
  return values[programPosition(values, { throughRunners: false })] ?? '';
}

function absentPrograms({ hook, command }: HookCode, code: Code, trace: Trace, context: DoctorContext): Finding[] {
  const changesPath =
    trace.assigned.has('PATH') ||
    trace.calls.some(({ values: [name] }) => ['.', 'source', 'eval'].includes(name ?? ''));
  if (changesPath) return [];
  const reported = new Set<string>();
  return trace.calls.flatMap((call): Finding[] => {
    const program = programOf(call);
    const isLaunch = command.launches.some((launch) => launch.call === call && call.values[launch.index] === program);
    if (!program || !isKnown(program) || program.includes('/') || isLaunch || BUILT_IN.test(program)) return [];
    if (
      reported.has(program) ||
      trace.functions.has(program) ||
      (code.file && (!COMMON_TOOLS.test(program) || call.conditions))
    )
      return [];
    reported.add(program);
    if (
      !isAbsent(program, context) ||
      new RegExp(`(command -v|which|type|hash) +${escapeRegex(program)}`).test(code.bare)
    )
      return [];
    // In `osascript … || notify-send …`, one of the two is enough.
    const isAlternative = (other: Call) =>
      other !== call &&
      (call.tested || other.tested) &&
      !BUILT_IN.test(programOf(other)) &&
      !other.fed &&
      other.output !== 'elsewhere' &&
      !isAbsent(programOf(other), context);
    if (!code.file && trace.calls.some(isAlternative)) return [];
    const isInterpreter = command.launches.some(({ interpreter }) => interpreter === program);
    const hint = /\\/.test(call.words[0]?.text ?? '')
      ? 'The shell drops backslashes: write the path with forward slashes.'
      : undefined;
    return [
      {
        id: 'program-missing',
        severity: isInterpreter ? 'error' : 'warning',
        message: `${nameOf(hook, code)} runs ${hint ? call.words[0]?.text : program}, which is not on the PATH here, so it fails${hook.event === 'PreToolUse' && !hook.failClosed ? ' and stops nothing' : ''}.`,
        fix:
          hint ??
          (program === 'python' && !isAbsent('python3', context)
            ? 'Write python3.'
            : 'Install it, or test for it first with "command -v".'),
        ...(trace === code.trace ? placeIn(hook, code, call.start) : about(hook, 'command')),
      },
    ];
  });
}

function absentShebang({ hook }: HookCode, script: Script, context: DoctorContext): Finding[] {
  const shebang = script.launch.interpreter ? undefined : shebangOf(script.text);
  const absent = shebang && [shebang[0] ?? '', shebangProgram(shebang)].find((program) => isAbsent(program, context));
  if (!absent) return [];
  return [
    {
      id: 'program-missing',
      severity: 'error',
      message: `${displayPath(script.file)} names ${absent} in its shebang, which is not installed here, so it cannot start.`,
      fix: 'Install it, or name one that is, as in #!/usr/bin/env python3.',
      ...placeIn(hook, script, 0),
    },
  ];
}

export function wrongInterpreters(context: DoctorContext): Finding[] {
  return hookCodes(context).flatMap((body): Finding | Finding[] => {
    const { hook, inline, command, scripts } = body;
    const shell = hook.usesDialect ? RUNTIMES[hook.client].shell : '/bin/sh';
    const inScripts = scripts.flatMap((script) => {
      const ends = lineEnds(body, script);
      if (ends.length > 0) return ends;
      return [
        ...wrongRunner(body, script),
        ...absentShebang(body, script, context),
        ...bashInSh(body, script, script.runner),
        ...(script.trace ? absentPrograms(body, script, script.trace, context) : []),
      ];
    });
    if (command.code.trim() === '')
      return {
        id: 'program-missing',
        severity: 'error',
        message: `${hook.name} has an empty command, so it does nothing.`,
        fix: 'Write the command, or remove the hook.',
        ...about(hook, 'command'),
      };
    const parses = command.traces.filter(({ error }) => !error);
    return [
      ...bashInSh(body, inline, shell),
      ...parses.flatMap((trace) => absentPrograms(body, inline, trace, context)),
      ...inScripts,
    ];
  });
}
