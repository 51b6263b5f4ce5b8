import type { Call } from '../../shell/trace.js';
import { join } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { type PythonBatch, pythonReports } from '../analysis/python-reports.js';
import type { Import } from '../analysis/scripts/code.js';
import { mayHaveVariable, type SourceFile, sourceFiles } from '../analysis/source-files.js';
import { nameOf, placeIn } from '../code-findings.js';
import type { DoctorContext } from '../context.js';
import { defineRule, type RuleFinding } from '../rule.js';

function failedImport({ hook, code }: SourceFile, { name, start, problem }: Import): RuleFinding[] {
  if (!problem) return [];
  return [
    {
      severity: problem.certain ? 'error' : 'warning',
      message: `${nameOf(hook, code)} loads ${displayPath(name)}, which ${problem.text}, so it fails.`,
      fix:
        problem.fix ??
        (problem.certain ? 'Restore the file, or correct the line.' : 'Install it, or restore the file.'),
      ...placeIn(hook, code, start),
      onThisMachine: !problem.certain,
      absent: problem.path,
    },
  ];
}

function absentImports(source: SourceFile, context: DoctorContext): RuleFinding[] {
  // The problems that are not certain are those of packages, which Node also looks for on that path.
  const searchesElsewhere = mayHaveVariable(source, 'NODE_PATH', context);
  return source.code.imports
    .filter(({ problem }) => problem?.certain || !searchesElsewhere)
    .flatMap((each) => failedImport(source, each));
}

function absentModules({ python, scripts }: PythonBatch): RuleFinding[] {
  const problem = { text: `is neither beside it nor installed for ${python}`, certain: false };
  return scripts.flatMap((script) =>
    script.code.imports
      .filter(({ name }) => script.report?.absent.includes(name))
      .flatMap((each) => failedImport(script, { ...each, problem })),
  );
}

/** `python3 -m` with a package of the project's that only the project's virtual environment has on its path. */
function packageOutOfReach(source: SourceFile, context: DoctorContext): RuleFinding[] {
  const { hook, code, all } = source;
  const { project, disk } = context;
  const isInSource = ({ values: [program = '', flag, module = ''], conditions, folder }: Call) => {
    const [name = ''] = module.split('.');
    if (!project || !/^python3?$/.test(program) || flag !== '-m' || conditions || /\bsrc\b/.test(folder)) return false;
    const hasEnvironment = ['uv.lock', 'poetry.lock', 'pdm.lock'].some((lock) => disk.isFile(join(project, lock)));
    return hasEnvironment && disk.isFile(join(project, 'src', name, '__init__.py')) && !disk.stat(join(project, name));
  };
  const call = code.trace?.calls.find(isInSource);
  if (!call || mayHaveVariable(source, 'PYTHONPATH', context) || all.some(({ bare }) => /activate|\bPATH=/.test(bare)))
    return [];
  return [
    {
      severity: 'warning',
      message: `${nameOf(hook, code)} runs ${call.values.slice(0, 3).join(' ')}, but that package is in src, so it fails unless the project's virtual environment is active.`,
      fix: "Run it with the environment's Python, or put src in PYTHONPATH.",
      cause: { key: 'in src', spansFiles: true },
      ...placeIn(hook, code, call.start),
    },
  ];
}

export const importMissing = defineRule({
  id: 'import-missing',
  // A sourced file, a module or a package is not there, or cannot be loaded that way, as with a relative import in a
  // Python script that is run by its path. A file that the script may make first is left out, and so are packages where
  // `NODE_PATH` or `PYTHONPATH` is set.
  description: 'A script loads a file or module that does not exist',
  async check(context) {
    // What a shell script loads is not known for sure until it parses.
    const parsed = sourceFiles(context).filter(({ code }) => !code.trace?.error);
    const absentFiles = parsed.flatMap((source) => [
      ...absentImports(source, context),
      ...packageOutOfReach(source, context),
    ]);
    const batches = await pythonReports(context);
    return [...absentFiles, ...batches.flatMap(absentModules)];
  },
});
