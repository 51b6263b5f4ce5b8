// Commands that the project's package.json or tsconfig.json rules out.

import type { Call } from '../../../shell/trace.js';
import { UNKNOWN } from '../../../shell/values.js';
import { isObject, tryParseJson } from '../../../support/json.js';
import { basename, join } from '../../../support/path.js';
import type { CodeFlaw } from '../../code-findings.js';
import { type DoctorContext, memoised } from '../../context.js';
import { type HookCode, mentions } from '../hook-code.js';
import type { Code } from '../scripts/code.js';

interface Manifest {
  scripts: unknown;
  hasTsconfig: boolean;
  /** tsconfig.json names no files of its own, and only refers to other projects. */
  onlyRefers: boolean;
  packages: Record<string, unknown>;
  /** Whether the project may have a package, as its own or as one that another needs. */
  mayHave(name: string): boolean;
}

const LOCK_FILES = ['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock'];
const REMOVED_FORMAT = /^(compact|unix|checkstyle|junit|tap|visualstudio|jslint-xml)$/;

const manifestOf = memoised(({ project, disk }: DoctorContext): Manifest | undefined => {
  const json = project && tryParseJson(disk.text(join(project, 'package.json')) ?? '');
  if (!project || !isObject(json)) return undefined;
  const packages = Object.assign({}, ...[json.dependencies, json.devDependencies].filter(isObject));
  const mayHave = (name: string) => {
    const lock = LOCK_FILES.map((file) => disk.text(join(project, file))).find(Boolean);
    return name in packages || !lock || new RegExp(`(node_modules/|^[ "/]*)${name}["@]`, 'm').test(lock);
  };
  const tsconfig = disk.text(join(project, 'tsconfig.json')) ?? '';
  const onlyRefers =
    /"references"\s*:\s*\[\s*[^\s\]]/.test(tsconfig) &&
    /"(files|include)"\s*:\s*\[\s*\]/.test(tsconfig) &&
    !/"(files|include)"\s*:\s*\[\s*[^\s\]]|"extends"/.test(tsconfig);
  return { scripts: json.scripts ?? {}, packages, mayHave, hasTsconfig: tsconfig !== '', onlyRefers };
});

/** What these checks need of a command, in whichever language it is started. */
type Run = Pick<Call, 'values' | 'start' | 'conditions' | 'tested' | 'folder'> & Partial<Pick<Call, 'words'>>;

/** A command, or else the commands of the script of package.json that it runs. */
export function withTasks(words: readonly string[], context: DoctorContext): (readonly string[])[] {
  if (!/^(p?npm|yarn|bun)$/.test(words[0] ?? '')) return [words];
  const [task = '', ...rest] = words.slice(1).filter((word) => !/^(run|-s|--silent|--)$/.test(word));
  const scripts = manifestOf(context)?.scripts;
  const script = isObject(scripts) && scripts[task];
  return typeof script === 'string'
    ? `${script} ${rest.join(' ')}`.split('&&').map((part) => part.trim().split(/\s+/))
    : [words];
}

function missingTask(call: Run, hookCode: HookCode, manifest: Manifest): CodeFlaw | undefined {
  const { values, start } = call;
  const [program = '', action, ...operands] = values.filter((value) => !/^(-s|--silent)$/.test(value));
  const [task = '', ...rest] = action === 'test' ? [action, ...operands] : action === 'run' ? operands : [];
  if (!/^p?npm$/.test(program) || !/^\w[\w:-]*$/.test(task)) return undefined;
  const hasOptions = rest[0] !== '--' && rest.some((value) => value.startsWith('-'));
  const isOptional = call.conditions.includes(task) || mentions(hookCode, 'package.json');
  if (hasOptions || isOptional) return undefined;
  const tasks = manifest.scripts;
  if (!isObject(tasks)) return undefined;
  if (task === 'test' && /no test specified.*exit 1/.test(String(tasks.test)))
    return {
      start,
      problem: `runs the "test" script of package.json, which is npm's placeholder and always fails`,
      fix: 'Put the real command in that script.',
    };
  if (task in tasks) return undefined;
  return {
    start,
    problem: `runs "${program} run ${task}", but package.json has no such script`,
    fix: 'Add the script, or name one that is there.',
    // The next command may be the one that is meant for this project.
    isHarmless: hookCode.all.some(({ trace }) =>
      trace?.calls.some(
        (other) =>
          other.values[0] !== 'echo' &&
          other.values.length > 2 &&
          call.tested &&
          other.start > start &&
          other.conditions.includes(task),
      ),
    ),
  };
}

function missingTool({ values, start, conditions }: Run, _: HookCode, manifest: Manifest): CodeFlaw | undefined {
  const tool = /^npx --no(?:-install)? (prettier|eslint|vitest|jest|stylelint)\b/.exec(values.join(' '))?.[1];
  if (!tool || conditions.includes(tool) || manifest.mayHave(tool)) return undefined;
  const problem = `runs ${tool} with npx and forbids installing it, but the project does not depend on ${tool}`;
  return { start, problem, fix: `Add ${tool} to devDependencies.` };
}

function removedFormat({ values, start }: Run, _: HookCode, manifest: Manifest): CodeFlaw | undefined {
  const format = / (?:--format[ =]|-f )(\S+)/.exec(values.join(' '))?.[1] ?? '';
  const major = Number(/\d+/.exec(String(manifest.packages.eslint))?.[0]);
  const formatter = `eslint-formatter-${format}`;
  const isRemoved = REMOVED_FORMAT.test(format) && major >= 9 && !(formatter in manifest.packages);
  if (!isRemoved || !values.some((value) => basename(value) === 'eslint')) return undefined;
  const problem = `asks for the format "${format}", which the project's ESLint ${major} does not have, so it gets no findings`;
  return { start, problem, fix: `Use the format "json", or install ${formatter}.` };
}

/** Given a file, tsc reads no tsconfig.json. */
function configIgnored({ words = [], start }: Run, _: HookCode, { hasTsconfig }: Manifest): CodeFlaw | undefined {
  const line = words.map(({ text }) => text).join(' ');
  const takesFile =
    /\btsc( --(noEmit|skipLibCheck|pretty( false)?))* "?\$\{?\w*(file|path)\w*\}?"?( --(noEmit|skipLibCheck))*$/i;
  if (!takesFile.test(line) || !hasTsconfig) return undefined;
  return {
    start,
    problem: "gives tsc a file, so tsc ignores the project's tsconfig.json and checks it with other settings",
    fix: 'Run tsc --noEmit with no file, and keep the lines about that file.',
  };
}

/** Without --build, tsc does not follow references. */
function checksNothing(
  { values, start }: Run,
  _: HookCode,
  { onlyRefers }: Manifest,
  context: DoctorContext,
): CodeFlaw | undefined {
  const isPlain = (words: readonly string[]) =>
    /^((npx|bunx|pnpm|yarn|exec|--[\w-]+) )*(\S*\/)?(vue-)?tsc( --(noEmit|skipLibCheck|incremental|pretty( false)?)| (-p|--project) (\.|(\.\/)?tsconfig\.json))*$/.test(
      words.join(' '),
    );
  const checks = onlyRefers
    ? withTasks(values, context).filter((words) => words.some((word) => /tsc$/.test(word)))
    : [];
  if (checks.length === 0 || !checks.every(isPlain)) return undefined;
  return {
    start,
    problem:
      'runs tsc on a tsconfig.json that has only references and no files, so no file is checked and it always passes',
    fix: 'Run tsc -b, or name a referenced project with -p.',
  };
}

/** The commands of Python or JavaScript, which are in an unknown folder if the code names another than the root. */
export function programRuns({ program, runs, bare }: Code): Run[] {
  if (!program) return [];
  const moves = /chdir|\bcwd["']? *(?:[,}]|[:=](?! *(str\()?[\w.]*(project_?(dir|root)|repo_?root)\)? *[,)}\n]))/i.test(
    bare,
  );
  return runs.map(({ words, start }) => ({
    values:
      words.at(-1) === UNKNOWN && /["'`\]], *\{/.test(bare.slice(start, start + 200)) ? words.slice(0, -1) : words,
    start,
    conditions: '',
    tested: false,
    folder: moves ? UNKNOWN : '.',
  }));
}

export function ruledOut(call: Run, hookCode: HookCode, context: DoctorContext): CodeFlaw | undefined {
  const { hook, all } = hookCode;
  if (!/^(p?npm|npx|yarn|bunx|bun|eslint|(vue-)?tsc)$/.test(basename(call.values[0] ?? ''))) return undefined;
  const isAtRoot =
    call.folder === context.project || (call.folder === '.' && !all.some(({ bare }) => /\b(cd|pushd)\b/.test(bare)));
  const manifest = !hook.inPlugin && hook.scope === 'project' ? manifestOf(context) : undefined;
  if (!manifest) return undefined;
  const looks = [...(isAtRoot ? [missingTask, missingTool, checksNothing] : []), removedFormat, configIgnored];
  return looks.map((look) => look(call, hookCode, manifest, context)).find(Boolean);
}
