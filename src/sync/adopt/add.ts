import { readFileSync } from 'node:fs';
import { editBaseline, insertHook } from '../../baseline/edit.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import { decode, encodeLike, readBytes } from '../../formats/read.js';
import { asEvent, isToolEvent, rulesOf } from '../../model/events.js';
import { formsOf } from '../../model/hook-forms.js';
import type { HookSpec } from '../../model/hook-spec.js';
import type { Scope } from '../../model/plan.js';
import { loadPlan, type Plan } from '../../plan/compile.js';
import { type Backup, joinBackups } from '../../store/backups.js';
import { isEjected } from '../../store/ejection.js';
import { withScopeLock } from '../../store/lock.js';
import { UserError } from '../../support/errors.js';
import { isFile, statOf } from '../../support/files.js';
import { compact, type JsonObject, toList, withValue } from '../../support/json.js';
import { packageRoot } from '../../support/package.js';
import { basename, extname, join, ownForm, relative, resolve } from '../../support/path.js';
import { displayPath, homeFolder, isInside } from '../../support/paths.js';
import { findProgram, isExecutable } from '../../support/programs.js';
import { isWindows, SYSTEM } from '../../support/system.js';
import { shellQuote } from '../../support/text.js';
import { type SyncResult, syncLocked } from '../apply/sync.js';
import { hookNamer, nameHook } from '../naming/ids.js';
import { jobOf } from '../naming/job.js';
import { type FileWrite, writeOrThrow } from '../write/write.js';
import { entryOf, gatherHooks } from './gather-hooks.js';
import { guardCases } from './guard-cases.js';
import { refreshCasesSchema } from './schema-file.js';

export const SCAFFOLD_EXTENSIONS = { sh: '.sh', node: '.mjs', python: '.py' } as const;

export interface Addition {
  /** A script that exists, or the id of one to make. */
  target: string;
  id?: string;
  language?: keyof typeof SCAFFOLD_EXTENSIONS;
  spec: HookSpec;
}

export interface Added {
  id: string;
  plan: Plan;
  /** The script and its cases, if they were made. */
  created: string[];
  notes: string[];
  backup: Backup | undefined;
  synced: SyncResult;
}

interface NewHook {
  id: string;
  spec: HookSpec;
  writes: FileWrite[];
}

const INTERPRETERS: Record<string, string | string[]> = {
  '.sh': 'bash',
  '.bash': 'bash',
  '.zsh': 'zsh',
  '.py': 'python3',
  '.js': 'node',
  '.mjs': 'node',
  '.cjs': 'node',
  '.ts': 'node',
  '.mts': 'node',
  '.cts': 'node',
  '.rb': 'ruby',
  '.pl': 'perl',
  '.php': 'php',
  '.lua': 'lua',
  '.go': ['go', 'run'],
  '.ps1': [SYSTEM.powerShell, '-NoProfile', '-ExecutionPolicy', 'Bypass', '-File'],
};

/** A path as a baseline should hold it, so that it is the same on other machines. */
export function portablePath(scope: Scope, path: string): string {
  if (isInside(scope.root, path)) return relative(scope.root, path);
  return isInside(homeFolder(), path) ? `~/${relative(homeFolder(), path)}` : path;
}

/** Windows lacks the folders that a shebang names, and its `python3` may only offer to install Python. */
function forWindows([program = '', ...args]: readonly string[]): string[] {
  const name = basename(program);
  const python = /^python3?$/.test(name) && (['python', 'py'].find(isInstalled) ?? 'python');
  return program ? [python || name, ...args] : [];
}

const isInstalled = (name: string) => findProgram(name).some((path) => !path.includes('/WindowsApps/'));

/** The words before a script's path. None if the script can be run directly. */
function runnerOf(file: string, text: string, mayRun: boolean): string[] {
  const shebang = /^#![ \t]*(?:\S*\/env +(?:-S +)?)?(\S.*)/.exec(text)?.[1];
  const interpreter = shebang?.trim().split(/\s+/) ?? toList(INTERPRETERS[extname(file)]);
  if (isWindows) return forWindows(interpreter);
  if (!mayRun && interpreter.length === 0)
    throw new UserError(`this is not executable and has no shebang. Run: chmod +x ${shellQuote(displayPath(file))}`, {
      file,
    });
  return mayRun && shebang ? [] : interpreter;
}

/** A script that cannot be run directly is given to its interpreter, and left as it is. */
function runOf(scope: Scope, file: string, text: string, mayRun: boolean): string | string[] {
  const portable = portablePath(scope, file);
  const path = portable.includes('/') && !portable.startsWith('-') ? portable : `./${portable}`;
  const words = [...runnerOf(file, text, mayRun), path];
  return words.every((word) => shellQuote(word) === word) ? words.join(' ') : words;
}

const isSameJob = (a: HookSpec, b: HookSpec) => jobOf(entryOf(a)).key === jobOf(entryOf(b)).key;

function existing(scope: Scope, file: string, { id, language, spec }: Addition, { baseline, hooks }: Plan): NewHook {
  if (language) throw new UserError('this script exists, and --lang is for a new one.', { file });
  const run = runOf(scope, file, readFileSync(file).toString('utf8', 0, 256), isExecutable(file));
  const entry = entryOf({ ...spec, run });
  const name = nameHook(entry);
  // Another script may have the same name. The same script keeps its id, so that adding it twice is refused.
  const isAdded = hooks.some((hook) => hook.id === name && isSameJob(hook.spec, { ...spec, run }));
  const free = isAdded ? name : hookNamer(baseline.hookIds)(entry);
  return { id: id ?? free, spec: { ...spec, run }, writes: [] };
}

function scaffold(scope: Scope, { target, id = target, language = SYSTEM.scriptLanguage, spec }: Addition): NewHook {
  if (target.includes('/') || Object.hasOwn(INTERPRETERS, extname(target)))
    throw new UserError('no such script. To make a new one, give only a name for the hook, such as "guard".', {
      file: resolve(target),
    });
  // The id goes into the script and into its file's name.
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u.test(id))
    throw new UserError(
      `"${id}" cannot be a hook id. Start it with a letter or a digit, and use only those, "-", "_" and ".".`,
    );
  const events = toList(spec.on).map(asEvent);
  const kind = events.every((event) => event === 'PreToolUse')
    ? 'guard'
    : events.every((event) => rulesOf(event).plain === 'context')
      ? 'context'
      : 'record';
  const extension = SCAFFOLD_EXTENSIONS[language];
  const path = join(scope.folder, 'hooks', id + extension);
  if (statOf(path)) throw new UserError('this script exists already. To register it, give its path.', { file: path });
  const text = readFileSync(join(packageRoot, 'templates', 'hooks', kind + extension), 'utf8').replaceAll('{{id}}', id);
  const writes: FileWrite[] = [{ path, before: undefined, after: Buffer.from(text), mode: 0o755, changes: [] }];
  const logs = join(scope.folder, 'logs');
  if (kind === 'guard') writes.push(...guardCases(scope, id, spec.match));
  const evidence = {
    guard: undefined,
    context: { output: true },
    record: { file: portablePath(scope, join(logs, `${id}.log`)) },
  } as const;
  return { id, spec: { ...spec, run: runOf(scope, path, text, true), expect: spec.expect ?? evidence[kind] }, writes };
}

/** On a tool event whose scripts start together, one that asks for no order must not put them all into a chain. */
function joinsParallel({ on, before, after, cleanup }: HookSpec, { hooks }: Plan): boolean {
  const events = toList(on).map(asEvent);
  const others = hooks.filter(
    ({ spec }) => spec.run && !spec.standalone && toList(spec.on).some((event) => events.includes(asEvent(event))),
  );
  return (
    !before &&
    !after &&
    !cleanup &&
    events.every(isToolEvent) &&
    others.length > 0 &&
    others.every(({ spec }) => spec.parallel)
  );
}

/**
 * The hook that has this script already, with the new events, if it can take them. A hook that is limited to some
 * clients gains the events on those for which the script takes Claude Code's input.
 */
function sameScript(spec: HookSpec, plan: Plan) {
  const { scope, clients, baseline } = plan;
  const limited = plan.hooks
    .flatMap(({ id }) => formsOf(baseline.value.hooks?.[id] || {}))
    .map((form) => form.spec)
    .filter((known) => isSameJob(known, spec) && (!known.dialect || RUNTIMES[known.dialect].speaksCanonical))
    .map(({ clients, dialect }) => ({ ...spec, clients, dialect }));
  return [spec, ...limited]
    .flatMap((each) => {
      const found = clients.slice(0, 1).map((client) => ({ client, entry: entryOf(each), spec: each }));
      return gatherHooks(found, { scope, enrolled: clients, takenIds: baseline.hookIds, plan });
    })
    .find(({ id }) => baseline.hookIds.includes(id));
}

/** Logs may hold commands and prompts, and an earlier `.gitignore` does not name their folder. */
function ignoredLogs(scope: Scope, { expect }: HookSpec): FileWrite[] {
  const logs = join(scope.folder, 'logs');
  const isLogged = toList(expect).some(({ file }) => file && isInside(logs, resolve(scope.root, file)));
  return isLogged && scope.kind === 'project' && !statOf(logs)
    ? [{ path: join(logs, '.gitignore'), before: undefined, after: Buffer.from('*\n'), changes: [] }]
    : [];
}

/** Adds a hook to the baseline and registers it. Live edits of settings that are not pinned stay until the next start. */
export async function addHook(scope: Scope, addition: Addition): Promise<Added> {
  const earlier = loadPlan(scope);
  const { file, hookIds } = earlier.baseline;
  // In quotes, the shell has left a ~ as it is.
  const target = ownForm(addition.target).replace(/^~(?=\/)/, homeFolder);
  const script = resolve(target);
  const {
    spec: given,
    writes,
    ...named
  } = isFile(script) ? existing(scope, script, addition, earlier) : scaffold(scope, { ...addition, target });
  const { on, match, run, ...rest } = given;
  const spec = { on, match, run, ...rest, ...(joinsParallel(given, earlier) && { parallel: true }) };
  const joined = addition.id === undefined && writes.length === 0 ? sameScript(spec, earlier) : undefined;
  const { id } = joined ?? named;
  if (!joined && hookIds.includes(id))
    throw new UserError(`The baseline has a hook "${id}" already. Choose another id with --id.`);
  return withScopeLock(scope, async () => {
    const before = readBytes(file);
    const text = before ? decode(before, file) : '';
    const draft = joined
      ? editBaseline({ file, text }, (own) => withValue(own, ['hooks', id], compact(joined.hook as JsonObject)))
      : insertHook({ file, text }, id, spec);
    checkDraft(scope, draft);
    const backup = await writeOrThrow(scope, 'add', [
      ...writes,
      ...ignoredLogs(scope, spec),
      { path: file, before, after: encodeLike(before, draft.text), changes: [] },
    ]);
    const plan = loadPlan(scope);
    const synced = await syncLocked(plan, { reason: 'add', mode: 'edits', isAutomatic: isEjected(scope) });
    const created = writes.map(({ path }) => path);
    const notes = await refreshCasesSchema(scope);
    return { id, plan, created, notes, backup: joinBackups(scope, backup, synced.backup), synced };
  });
}

function checkDraft(scope: Scope, draft: { file: string; text: string }): void {
  try {
    loadPlan(scope, { draft });
  } catch (error) {
    // Drop the line number: it refers to the unsaved draft.
    throw error instanceof UserError ? new UserError(`the hook was not added: ${error.reason}`) : error;
  }
}
