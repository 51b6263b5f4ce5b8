import { basename } from 'node:path';
import { displayPath } from '../../support/paths.js';
import { someOf } from '../../support/text.js';
import { type HookCode, hookCodes, isOversized, SOURCE_LIMIT } from '../analysis/hook-code.js';
import { type PythonBatch, pythonReports } from '../analysis/python-reports.js';
import { type Code, languageOf } from '../analysis/scripts/code.js';
import { isModule, javascriptSyntax } from '../analysis/scripts/javascript.js';
import { type SourceFile, sourceFiles } from '../analysis/source-files.js';
import { nameOf, placeIn } from '../code-findings.js';
import type { DoctorContext } from '../context.js';
import type { Disk } from '../disk.js';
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
    fix: 'Mend it. The cause may be on an earlier line.',
    ...placeIn(hook, code, Math.min(offset, code.text.trimEnd().length - 1)),
  };
}

const offsetOfLine = (text: string, line: number) =>
  text.split('\n', line - 1).reduce((sum, each) => sum + each.length + 1, 0);

function inCommand({ hook, inline, command }: HookCode): RuleFinding[] {
  const error = command.traces.find((trace) => trace.error)?.error;
  return error ? [{ ...parseFailure(hook, inline, error.message, 0), ...about(hook, 'command') }] : [];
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
    return hasOwnPython ? finding : { ...finding, severity: 'warning' };
  });
}

async function inJavascript({ hook, code, runner }: SourceFile, disk: Disk): Promise<RuleFinding[]> {
  const { file, text, language } = code;
  if (language !== 'javascript' || !file || file.endsWith('.json')) return [];
  const asModule = basename(runner) === 'node' ? isModule(file, disk) : undefined;
  const error = await javascriptSyntax(file, text.replace(/^\ufeff/, ''), asModule);
  return error ? [parseFailure(hook, code, error.message, offsetOfLine(text, error.line))] : [];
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
  const names = scripts.map(({ code }) => basename(code.file ?? ''));
  return [{ severity: 'info', subject: `The syntax of ${someOf(names, 3)}`, reason: 'no Python 3 could be run' }];
}

export const syntaxError = defineRule({
  id: 'syntax-error',
  description: 'A command or script does not parse',
  async check(context) {
    const sources = sourceFiles(context);
    const [batches, javascript] = await Promise.all([
      pythonReports(context),
      Promise.all(sources.map((source) => inJavascript(source, context.disk))),
    ]);
    context.skipped.push(...oversizedScripts(context), ...batches.flatMap(withoutPython));
    return [
      ...hookCodes(context).flatMap(inCommand),
      ...sources.flatMap(inShellScript),
      ...batches.flatMap(inPython),
      ...javascript.flat(),
    ];
  },
});
