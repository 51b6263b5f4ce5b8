// How a hook's command is started on Windows. This is a bundle of its own, which other systems never load.

import { spawn } from 'cross-spawn';
import type { WindowsShell } from '../clients/types/runtime.js';
import { PROJECT_PLACEHOLDER, resolvedArguments, resolvedCommand, scriptFiles } from '../model/command.js';
import type { CommandAction, Step } from '../model/plan.js';
import { variable } from '../support/environment.js';
import { readRange } from '../support/files.js';
import { nativeForm } from '../support/path.js';
import { findGitBash, findPowerShell } from '../support/programs.js';
import { powerShellQuote } from '../support/text.js';
import type { HookCall } from './hook-call.js';
import type { ProcessOptions } from './hook-process.js';

type Launch = Pick<ProcessOptions, 'argv' | 'spawn'> | { why: string };

/** PowerShell would turn any failure into 1, and a hook blocks with 2. */
const KEEP_EXIT_CODE = '\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }';
/** PowerShell 7 colours its own errors even when they go to a pipe. */
const PLAIN_ERRORS = "if ($PSStyle) { $PSStyle.OutputRendering = 'PlainText' }; ";
/** The fields in which an entry has a command for Windows alone. */
const OWN_COMMANDS = ['commandWindows', 'powershell'];

function inPowerShell(command: string, { flags }: WindowsShell): Launch {
  const shell = findPowerShell();
  // biome-ignore lint/suspicious/noTemplateCurlyInString: PowerShell's own variable
  const text = command.replaceAll(PROJECT_PLACEHOLDER, '${env:CLAUDE_PROJECT_DIR}');
  return shell
    ? { argv: [shell, ...flags, '-Command', PLAIN_ERRORS + text + KEEP_EXIT_CODE] }
    : { why: 'PowerShell is not on the PATH' };
}

/** PowerShell would open such a file in an editor, and report success. */
const needsBash = (file: string) =>
  !/\.(exe|com|cmd|bat|ps1)$/i.test(file) && (/\.(ba)?sh$/.test(file) || String(readRange(file, 0, 2)) === '#!');

export function launchOnWindows(step: Step, action: CommandAction, call: HookCall, env: NodeJS.ProcessEnv): Launch {
  const { windowsShell: shell, dialect } = call.runtime;
  const own = OWN_COMMANDS.map((name) => step.standalone?.[name]).find((command) => typeof command === 'string');
  if (own) return inPowerShell(own, shell);

  const bash = findGitBash(variable(shell.gitBashVariable));
  const isProgram = (start: number) =>
    action.kind === 'exec' ? start === 0 : /(^|[;&|({\n])\s*$/.test(action.command.slice(0, start));
  const programs = scriptFiles(action, call).filter(({ start }) => isProgram(start));
  const script = programs.find(({ file }) => needsBash(file));
  // Only a test starts a direct hook here, and like the client it must not choose the shell by the script.
  const isInClientsBash = Boolean(step.direct && action.kind === 'shell' && bash && shell.gitBashVariable);
  if (step.direct && script && !isInClientsBash)
    return {
      why: `${script.path} needs bash, in which the client does not start it here. Add "record: true" to the hook`,
    };
  const isForPowerShell = !isInClientsBash && programs.some(({ file }) => /\.ps1$/i.test(file));
  if (action.kind === 'exec') {
    const argv = resolvedArguments(action, call).map((word) =>
      word.split(PROJECT_PLACEHOLDER).join(nativeForm(call.project)),
    );
    if (isForPowerShell) return inPowerShell(`& ${argv.map(powerShellQuote).join(' ')}`, shell);
    return script && bash ? { argv: [bash, '-c', '"$0" "$@"', ...argv] } : { argv, spawn };
  }
  const expand = (command: string, quote?: (text: string) => string) =>
    (step.usesDialect && dialect?.expand?.(command, env, quote)) || command;
  if (bash && (script || (shell.gitBashVariable && !isForPowerShell)))
    return { argv: [bash, '-c', expand(resolvedCommand(action, call))] };
  if (script)
    return { why: `${script.path} needs Git Bash, which is not installed. Or name its interpreter in the command` };
  const spell = (file: string, start: number) => `${isProgram(start) ? '& ' : ''}${powerShellQuote(nativeForm(file))}`;
  return inPowerShell(expand(resolvedCommand(action, call, spell), powerShellQuote), shell);
}
