import { basename } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { type HookCode, hookCodes } from '../analysis/hook-code.js';
import { isWrittenForPowerShell } from '../analysis/powershell-text.js';
import { type PythonBatch, pythonReports } from '../analysis/python-reports.js';
import { type Code, isOversized, languageOf, SOURCE_LIMIT } from '../analysis/scripts/code.js';
import { type SourceFile, sourceFiles } from '../analysis/source-files.js';
import { nameOf, placeIn } from '../code-findings.js';
import type { DoctorContext } from '../context.js';
import { about, type FoundHook } from '../hooks.js';
import { defineRule, type RuleFinding, type Skipped } from '../rule.js';

function parseFailure(hook: FoundHook, code: Code, message: string, offset: number): RuleFinding {
  const cost =
    code.language === 'shell'
      ? 'The shell then exits 2, which on an event that can block is a block.'
      : 'It fails every time.';
  return {
    severity: 'error',
    message: `${nameOf(hook, code)} has a syntax error: ${message.replace(/\.$/, '')}. ${cost}`,
    fix: 'Fix the syntax. The cause may be on an earlier line.',
    ...placeIn(hook, code, Math.min(offset, code.text.trimEnd().length - 1)),
  };
}

const offsetOfLine = (text: string, line: number) =>
  text.split('\n', line - 1).reduce((sum, each) => sum + each.length + 1, 0);

function inCommand({ hook, inline, command }: HookCode, ci = false): RuleFinding[] {
  const error = command.traces.find((trace) => trace.error)?.error;
  if (!error) return [];
  const finding = { ...parseFailure(hook, inline, error.message, 0), ...about(hook, 'command') };
  // On Windows, where a clone may be, these clients give a command to PowerShell.
  if (!ci || !hook.usesDialect || !isWrittenForPowerShell(command.code)) return [finding];
  const message = `${hook.name} is written for PowerShell, so it fails on Linux and macOS.`;
  return [{ ...finding, severity: 'warning', message, fix: 'Move it into a script that every system can run.' }];
}

/** The code of `node -e` or `python -c`, as the shell hands it over. What an expansion puts in cannot be known. */
function inGivenCode({ hook, own, command }: HookCode): RuleFinding[] {
  if (command.inPowerShell || command.traces.some(({ error }) => error)) return [];
  return own.flatMap(({ file, parseError, text, language }) =>
    file || !parseError || /\$[\w{(]|`/.test(text)
      ? []
      : {
          severity: language === 'python' ? 'warning' : 'error',
          message: `${hook.name} has code with a syntax error once the shell has removed its quoting: ${parseError.message.replace(/\.$/, '')}. It fails every time.`,
          fix: 'Move the code into a file, where it needs no quoting.',
          ...about(hook, 'command'),
        },
  );
}

function inShellScript({ hook, code }: SourceFile): RuleFinding[] {
  const error = code.trace?.error;
  // Line ends are a finding of their own, and the cause of any error here.
  if (!error || code.text.includes('\r\n')) return [];
  return [parseFailure(hook, code, error.message, error.pos)];
}

function inPython({ scripts }: PythonBatch): RuleFinding[] {
  return scripts.flatMap(({ hook, code, report, hasOwnPython }) => {
    if (!report?.error) return [];
    const finding = parseFailure(hook, code, report.error.message, offsetOfLine(code.text, report.error.line));
    // The Python that really runs it may be a newer one.
    const onThisMachine =
      report.error.message.startsWith('f-string') ||
      (!code.parseError && report.error.message.includes('invalid syntax'));
    return { ...finding, severity: hasOwnPython ? 'error' : 'warning', onThisMachine };
  });
}

function inJavascript({ hook, code }: SourceFile): RuleFinding[] {
  const { file = '', language, parseError } = code;
  if (language !== 'javascript' || !parseError) return [];
  const finding = parseFailure(hook, code, parseError.message, parseError.start);
  // Some runners of TypeScript let through what its compiler refuses.
  return [/\.[cm]?js$/.test(file) ? finding : { ...finding, severity: 'warning' }];
}

function oversizedScripts({ hooks, disk }: DoctorContext): Skipped[] {
  return hooks
    .flatMap(({ command }) => command?.launches ?? [])
    .flatMap(({ path }) => path ?? [])
    .filter((path) => languageOf(path, '') !== 'other' && isOversized(path, disk))
    .map((file) => ({
      severity: 'info',
      subject: `The code of ${displayPath(file)}`,
      reason: `it is over ${SOURCE_LIMIT / 1000} kB`,
      file,
    }));
}

function withoutPython({ scripts }: PythonBatch): Skipped[] {
  if (scripts.some(({ report }) => report)) return [];
  return scripts.map(({ code: { file = '' } }) => ({
    severity: 'info',
    subject: `The syntax of ${basename(file)}`,
    reason: 'no Python 3 could be run',
    file,
  }));
}

export const syntaxError = defineRule({
  id: 'syntax-error',
  // Shell, Python, JavaScript or TypeScript does not parse.
  description: 'A command or script does not parse',
  async check(context) {
    const sources = sourceFiles(context);
    const batches = await pythonReports(context);
    context.skipped.push(...oversizedScripts(context), ...batches.flatMap(withoutPython));
    return [
      ...hookCodes(context).flatMap((hookCode) => inCommand(hookCode, context.ci)),
      ...hookCodes(context).flatMap(inGivenCode),
      ...sources.flatMap(inShellScript),
      ...batches.flatMap(inPython),
      ...sources.flatMap(inJavascript),
    ];
  },
});
