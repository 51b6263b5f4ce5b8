import { basename } from 'node:path';
import { variable } from '../../support/environment.js';
import { displayPath } from '../../support/paths.js';
import { someOf } from '../../support/text.js';
import { findProgram, findTool } from '../../support/tools.js';
import { hookCodes, nameOf, placeIn, SOURCE_LIMIT } from '../analysis/hook-code.js';
import { launchesOf } from '../analysis/launches.js';
import { type Code, type Import, languageOf } from '../analysis/scripts/code.js';
import { isModule, javascriptSyntax } from '../analysis/scripts/javascript.js';
import { askPython } from '../analysis/scripts/python.js';
import type { DoctorContext } from '../context.js';
import type { Finding } from '../finding.js';
import { about, type FoundHook } from '../hooks.js';

interface Unit {
  hook: FoundHook;
  code: Code;
  /** Empty for a file that another loads. */
  runner: string;
}

function syntaxError(
  { hook, code }: Unit,
  message: string,
  offset: number,
  severity: Finding['severity'] = 'error',
): Finding {
  const cost =
    code.language === 'shell'
      ? 'The shell then exits 2, which on an event that can block is a block.'
      : 'It fails every time.';
  return {
    id: 'syntax-error',
    severity,
    message: `${nameOf(hook, code)} has a syntax error: ${message.replace(/\.$/, '')}. ${cost}`,
    fix: 'Mend it. The cause may be on an earlier line.',
    ...placeIn(hook, code, Math.min(offset, code.text.trimEnd().length - 1)),
  };
}

const offsetOfLine = (text: string, line: number) =>
  text.split('\n', line - 1).reduce((sum, each) => sum + each.length + 1, 0);

function missingImport({ hook, code }: Unit, { name, start, problem }: Import): Finding[] {
  if (!problem) return [];
  return [
    {
      id: 'import-missing',
      severity: problem.certain ? 'error' : 'warning',
      message: `${nameOf(hook, code)} loads ${displayPath(name)}, which ${problem.text}, so it fails.`,
      fix: problem.certain ? 'Restore the file, or mend the line.' : 'Install it, or restore the file.',
      ...placeIn(hook, code, start),
    },
  ];
}

async function inJavascript(unit: Unit, { disk }: DoctorContext): Promise<Finding[]> {
  const { file, text, language } = unit.code;
  if (language !== 'javascript' || !file || file.endsWith('.json')) return [];
  const error = await javascriptSyntax(
    file,
    text.replace(/^\ufeff/, ''),
    basename(unit.runner) === 'node' ? isModule(file, disk) : undefined,
  );
  return error ? [syntaxError(unit, error.message, offsetOfLine(text, error.line))] : [];
}

/** One Python for all the scripts that it would run. A script that uv or a virtual environment runs gets the system's. */
async function inPython(units: readonly Unit[], { project, env }: DoctorContext): Promise<Finding[]> {
  const ownPython = ({ runner }: Unit) => {
    const tool = /^python3?[\d.]*$/.test(basename(runner)) ? findTool(runner, project) : undefined;
    return tool === findProgram(runner)[0] ? tool : undefined;
  };
  const chosen = units.map((unit) => ({ unit, own: ownPython(unit) }));
  const fallback = units.length > 0 ? findTool('python3', project) : undefined;
  const batches = [...new Set(chosen.map(({ own }) => own ?? fallback))].map(async (python): Promise<Finding[]> => {
    const batch = chosen.filter(({ own }) => (own ?? fallback) === python);
    const scripts = batch.map(({ unit: { code, hook }, own }) => {
      const isPlain =
        own && !env.PYTHONPATH && !variable('PYTHONPATH') && !/PYTHONPATH|activate/.test(hook.command?.code ?? '');
      const modules = isPlain
        ? code.imports.filter(({ path, problem }) => !path && !problem).map(({ name }) => name)
        : [];
      return { text: code.text.replace(/^\ufeff/, ''), modules };
    });
    const reports = python && (await askPython(python, scripts));
    if (!reports) {
      const names = someOf(
        batch.map(({ unit }) => basename(unit.code.file ?? '')),
        3,
      );
      return [
        {
          id: 'not-checked',
          severity: 'info',
          message: `The syntax of ${names} was not checked, because no Python 3 could be run.`,
        },
      ];
    }
    return batch.flatMap(({ unit, own }, index) => {
      const { error, absent = [] } = reports[index] ?? {};
      if (error)
        return syntaxError(unit, error.message, offsetOfLine(unit.code.text, error.line), own ? 'error' : 'warning');
      const problem = { text: `is neither beside it nor installed for ${python}`, certain: false };
      return unit.code.imports
        .filter(({ name }) => absent.includes(name))
        .flatMap((each) => missingImport(unit, { ...each, problem }));
    });
  });
  return (await Promise.all(batches)).flat();
}

function oversized({ hooks, disk }: DoctorContext): Finding[] {
  const paths = hooks.flatMap(({ command }) => command?.launches.flatMap(({ path }) => path ?? []) ?? []);
  return paths
    .filter((path) => languageOf(path, '') !== 'other' && (disk.stat(path)?.size ?? 0) > SOURCE_LIMIT)
    .map((file) => ({
      id: 'not-checked',
      severity: 'info',
      message: `The code of ${displayPath(file)} was not checked, because it is over ${SOURCE_LIMIT / 1000} kB.`,
      file,
    }));
}

/** A script that sources or runs another by a relative path loses it when the agent changes folder. */
export function relativeLoads(context: DoctorContext): Finding[] {
  return hookCodes(context).flatMap(({ hook, scripts }) =>
    scripts.flatMap((script) => {
      const staysPut = script.trace && script.launch.call.folder === '.' && !hook.usesDialect;
      return (staysPut && script.trace ? launchesOf(script.trace, context.project) : [])
        .filter(
          ({ relative, optional, path, call }) =>
            relative && !optional && call.folder === '.' && !call.inFunction && path && context.disk.isFile(path),
        )
        .map(
          ({ path = '', call }): Finding => ({
            id: 'path-relative',
            severity: 'warning',
            message: `${nameOf(hook, script)} finds ${displayPath(path)} by a relative path, so it fails as soon as the agent changes folder.`,
            fix: 'Start the path with "$CLAUDE_PROJECT_DIR" or "$(dirname "$0")".',
            ...placeIn(hook, script, call.start),
          }),
        );
    }),
  );
}

/** Code that does not parse, or that loads what is not there. */
export async function brokenCode(context: DoctorContext): Promise<Finding[]> {
  const bodies = hookCodes(context);
  const inCommands = bodies.flatMap(({ hook, inline, command }) => {
    const error = command.traces.find((trace) => trace.error)?.error;
    return error
      ? { ...syntaxError({ hook, code: inline, runner: '' }, error.message, 0), ...about(hook, 'command') }
      : [];
  });
  const loaded = bodies.flatMap(({ hook, all }) => all.map((code): Unit => ({ hook, code, runner: '' })));
  const launched = bodies.flatMap(({ hook, scripts }) =>
    scripts.map((code): Unit => ({ hook, code, runner: code.runner })),
  );
  const units = [
    ...new Map([...loaded, ...launched].filter(({ code }) => code.file).map((unit) => [unit.code.file, unit])).values(),
  ];
  const later = [
    inPython(
      units.filter(({ code }) => code.language === 'python'),
      context,
    ),
    ...units.map((unit) => inJavascript(unit, context)),
  ];
  const inScripts = units.flatMap((unit) => {
    const { trace, text, imports } = unit.code;
    // Line ends are a finding of their own, and the cause of any error here.
    if (trace?.error) return text.includes('\r\n') ? [] : syntaxError(unit, trace.error.message, trace.error.pos);
    return imports.flatMap((each) => missingImport(unit, each));
  });
  return [...inCommands, ...inScripts, ...oversized(context), ...(await Promise.all(later)).flat()];
}
