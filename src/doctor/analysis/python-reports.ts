import { basename } from '../../support/path.js';
import { findProgram, findTool } from '../../support/programs.js';
import { SYSTEM } from '../../support/system.js';
import { type DoctorContext, memoised } from '../context.js';
import { askPython, type PythonReport } from './scripts/python.js';
import { mayHaveVariable, type SourceFile, sourceFiles } from './source-files.js';

interface PythonScript extends SourceFile {
  /** Whether the script is checked by the same Python that would run it. */
  hasOwnPython: boolean;
}

/** What one Python says of its scripts. */
export interface PythonBatch {
  python: string | undefined;
  /** Without a report when that Python could not be run. */
  scripts: (PythonScript & { report?: PythonReport })[];
}

function ownPython({ runner }: SourceFile, project: string | undefined): string | undefined {
  const tool = /^python3?[\d.]*$/.test(basename(runner)) ? findTool(runner, project) : undefined;
  return tool === findProgram(runner)[0] ? tool : undefined;
}

/** Empty when the script may search other folders than that Python's defaults. */
function modulesToFind(script: PythonScript, context: DoctorContext): string[] {
  const { code, hook, hasOwnPython } = script;
  const changesPath = mayHaveVariable(script, 'PYTHONPATH', context) || hook.command?.code.includes('activate');
  if (!hasOwnPython || changesPath) return [];
  return code.imports.filter(({ path, problem }) => !path && !problem).map(({ name }) => name);
}

async function examine(
  python: string | undefined,
  scripts: PythonScript[],
  context: DoctorContext,
): Promise<PythonBatch> {
  const questions = scripts.map((script) => ({
    text: script.code.text.replace(/^\ufeff/, ''),
    modules: modulesToFind(script, context),
  }));
  const reports = python ? await askPython(python, questions) : undefined;
  if (!reports) return { python, scripts };
  return { python, scripts: scripts.map((script, index) => ({ ...script, report: reports[index] ?? { absent: [] } })) };
}

/** One Python for all the scripts that it would run. A script that uv or a virtual environment runs gets the system's. */
export const pythonReports = memoised(async (context): Promise<PythonBatch[]> => {
  const batches = new Map<string | undefined, PythonScript[]>();
  for (const source of sourceFiles(context).filter(({ code }) => code.language === 'python')) {
    const own = ownPython(source, context.project);
    const python = own ?? SYSTEM.pythons.map((name) => findTool(name, context.project)).find(Boolean);
    batches.set(python, [...(batches.get(python) ?? []), { ...source, hasOwnPython: own !== undefined }]);
  }
  return Promise.all([...batches].map(([python, scripts]) => examine(python, scripts, context)));
});
