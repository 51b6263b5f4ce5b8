// The files and tables that a hook is clearly meant to write on every run. Doubtful ones are left out.

import { builtinsIn } from '../../builtins/steps.js';
import { UNKNOWN } from '../../shell/values.js';
import { valueAt } from '../../support/json.js';
import { basename, isAbsolute } from '../../support/path.js';
import { homeFolder, isInside } from '../../support/paths.js';
import { type DoctorContext, memoised } from '../context.js';
import { sourceFileOf } from '../hooks.js';
import { type HookCode, hookCodes } from './hook-code.js';
import { mayRemove } from './outputs/removals.js';
import { walkCommand } from './outputs/shell-walk.js';
import { mayDeleteFrom } from './outputs/sql.js';
import { type Effects, located, marked, unmarked } from './outputs/walk.js';
import type { Code } from './scripts/code.js';

export interface PlainOutput {
  /** An absolute path. */
  path: string;
  /** Set when `path` is a SQLite database. */
  table?: string;
  /** The path depends on the project or the working folder. */
  isPerProject: boolean;
  code: Code;
  start: number;
}

/** An unknown part, a wildcard, a placeholder that something else fills, or a name such as `:memory:`. */
const UNSURE = /[\p{Cc}$*?{}%:\\]/u;
const FLEETING_FOLDER = /^\/(dev|proc|sys|(private\/)?(var\/)?(tmp|run|folders))\//;
const MARKER_NAME =
  /^\.[^.]*$|(^|[._-])(lock|lck|pid|marker|flag|stamp|sentinel|te?mp|done|pending|dirty|active|trigger|signal|queue)([._-]|file|$)/i;

function walk({ hook, command, inline, all }: HookCode, { project }: DoctorContext): Effects {
  const effects: Effects = { writes: [], removals: [], reached: new Set() };
  const plugin = sourceFileOf(hook)?.plugin;
  const root = project ? marked(project) : UNKNOWN;
  const environment = (name: string) => {
    if (name === 'HOME') return homeFolder();
    if (name === 'CLAUDE_PLUGIN_DATA') return plugin?.data;
    const value = valueAt(hook.fields, ['env', name])?.toString() ?? command.variables.get(name);
    return value === project ? value && root : value;
  };
  const folder = located(root, command.variables.folder ?? '.');
  try {
    walkCommand(inline, { effects, all, folder, environment, isCertain: true });
    return effects;
  } catch (error) {
    // The code is nested too deeply, or its braces make too many words.
    if (!(error instanceof RangeError)) throw error;
    return { writes: [], removals: [], reached: new Set() };
  }
}

const effectsOfHooks = memoised(
  (context: DoctorContext) => new Map(hookCodes(context).map((hookCode) => [hookCode, walk(hookCode, context)])),
);

/** The names of the files that `wrap-up` removes at the end of a turn. */
const wrapUpTraces = ({ plans }: DoctorContext) =>
  plans
    .flatMap(({ chains }) => Object.values(chains).flatMap((each) => builtinsIn(each, 'wrap-up')))
    .flatMap(({ options }) => options.traces.map((trace) => basename(trace)));

function wouldLast({ path, table }: PlainOutput, context: DoctorContext): boolean {
  const { project } = context;
  const isAtHome = [project, homeFolder()].some((folder) => folder && isInside(folder, path));
  if ((FLEETING_FOLDER.test(path) && !isAtHome) || MARKER_NAME.test(basename(path))) return false;
  if (wrapUpTraces(context).includes(basename(path))) return false;
  return ![...effectsOfHooks(context)].some(
    ([{ all }, effects]) =>
      mayRemove(path, effects, all, project) || all.some(({ bare }) => table && mayDeleteFrom(bare, table)),
  );
}

/** What a hook's code writes on every run, and would still be there afterwards. */
export function plainOutputs(hookCode: HookCode, context: DoctorContext): PlainOutput[] {
  if (sourceFileOf(hookCode.hook)?.isPublished) return [];
  const { project } = context;
  // A baseline's command has the project's path filled in.
  const isInProject = (path: string) => Boolean(project && isInside(project, path) && !isInside(project, homeFolder()));
  const outputs = new Map<string, PlainOutput>();
  for (const write of walk(hookCode, context).writes) {
    const path = unmarked(write.path);
    const key = [path, write.table].join();
    if (isAbsolute(path) && !UNSURE.test(path) && !outputs.has(key))
      outputs.set(key, { ...write, path, isPerProject: path !== write.path || isInProject(path) });
  }
  return [...outputs.values()].filter((output) => wouldLast(output, context));
}
