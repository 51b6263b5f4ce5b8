import { findBaseline } from '../../baseline/find.js';
import { findLayer } from '../../baseline/own-layer.js';
import { CLIENTS, DIAGNOSTICS } from '../../clients/index.js';
import { EVENT_NAMES } from '../../model/events.js';
import { listFolder, statOf } from '../../support/files.js';
import { isIgnored } from '../../support/git.js';
import { basename, dirname, extname, join, relative } from '../../support/path.js';
import { displayPath, isInside } from '../../support/paths.js';
import { isExecutable } from '../../support/programs.js';
import { duplicateKeys } from '../analysis/duplicate-keys.js';
import {
  type Mentions,
  mayRun,
  mentionsIn,
  mentionsOf,
  namesFile,
  reachedScripts,
  stemOf,
} from '../analysis/references.js';
import { hookctl } from '../commands.js';
import type { DoctorContext } from '../context.js';
import type { Disk } from '../disk.js';
import { scriptsOf, stepOf } from '../hooks.js';
import { defineRule, type RuleContext, type RuleFinding } from '../rule.js';

const SCRIPT = /\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|lua)$/;
const NOT_ENTERED = /^(\..*|node_modules|__pycache__|venv|vendor|target|logs?|state|cache|tmp)$/;
const SUPPORT_FOLDER =
  /^_|^(tests?|specs?|fixtures?|libs?|src|dist|build|utils?|helpers?|common|shared|examples?|samples?|templates?|archived?|disabled|deprecated|old|optional|git(-hooks)?)$/i;
const SUPPORT_FILE =
  /^[_.]|[-_.](test|spec|config|d|example|sample|template|disabled|bak|old)\.\w+$|^(conftest|setup|install|uninstall|build|example|sample|template)([-_]hooks?)?\.\w+$/i;
const TEST = /^(run[-_])?tests?[-_.]/;
const TESTS_A_HOOK = /assert|expect|PASS|\w\.(sh|py|[cm]?[jt]s)\b/;
/** A library, or a hook of git's. */
const OTHER_NAME =
  /(^|[-_])(lib|common|utils?|helpers?|shared)[-_.]|^((pre|post)-(commit|push|rebase|merge|checkout|re\w+)|(prepare-)?commit-msg)(\.\w+)?$/i;
const BY_HAND = /\bgit (\S+ )?hook\b|\.git\/hooks|\busage:|argparse/i;
const HOOK_INPUT =
  /tool_input|tool_name|hook_event_name|hookSpecificOutput|stop_hook_active|transcript_path|session_id/;
const EVENT = new RegExp(`\\b(${EVENT_NAMES.filter((name) => name !== 'Setup').join('|')})\\b`);
const EVENT_BY_FIELD = { stop_hook_active: 'Stop', tool_response: 'PostToolUse', tool_input: 'PreToolUse' };
const ON_PURPOSE =
  /\b(opt[- ]in|optional|dormant|deprecated|not (enabled|registered|wired)|disabled by default|to enable|run (it |this )?(manually|by hand))\b/i;
const RETIRED =
  /\b(un(registered|wired)|(not|no longer) (\w+ )?(enabled|registered|wired|active|used)|retired|deprecated|disabled|opt-in)\b/i;
const READS_INPUT = /stdin|STDIN|\bjq\b|\$\(cat\b|readFileSync\((0|.\/dev)/;
/** Words that say nothing of what a script is about. */
const COMMON_WORD =
  /^(hooks?|check|block|guard|validate|verify|auto|post|before|after|tool|claude|files?|session|start|edit|write|bash)$/;
const HOOK_SETTINGS = /^(settings|hooks)\b.*\.json/;
/** More idle scripts than this are a collection to choose from. */
const MOST_FORGOTTEN = 2;
const DEPTH = 4;
const FILES_READ = 2000;
const TASK_RUNNERS = [
  'package.json',
  'Makefile',
  'justfile',
  'lefthook.yml',
  '.pre-commit-config.yaml',
  '.husky',
  '.githooks',
  '.cursor/hooks.json',
  '.github/hooks',
  'install.sh',
];

function filesUnder(path: string, disk: Disk, depth = DEPTH): string[] {
  const stat = statOf(path);
  if (stat?.isFile()) return [path];
  if (depth === 0) return [];
  return disk
    .list(path)
    .filter((name) => !NOT_ENTERED.test(name))
    .flatMap((name) => filesUnder(join(path, name), disk, depth - 1));
}

/** Skills, manifests, task runners, a status line, and registrations that another finding reports as dead. */
function otherReferences(context: DoctorContext, inFolders: readonly string[]): Mentions {
  const { scope, disk, files, plans, hooks, layer } = context;
  const folders = Object.values(CLIENTS).map((client) => client.configDir(scope));
  const places = [
    ...Object.values(DIAGNOSTICS).flatMap((diagnostics) => diagnostics.referrers(scope)),
    ...(scope.kind === 'project' ? TASK_RUNNERS.map((name) => join(scope.root, name)) : []),
  ];
  const manifests = folders.flatMap((folder) =>
    listFolder(folder)
      .filter((name) => /^(settings|hooks|config)\b/.test(name))
      .map((name) => join(folder, name)),
  );
  const paths = [
    ...places.flatMap((place) => filesUnder(place, disk)),
    ...manifests,
    // The project's layer may run a script in one of the project's folders.
    ...(layer ? [] : [findLayer(scope)?.file ?? []].flat()),
    ...inFolders.filter((path) => /\.(json|ya?ml|toml)$/.test(path)),
  ]
    .filter(
      (path) =>
        !files.some((file) => file.path === path && !file.component) &&
        !/\.(png|jpe?g|gif|pdf|zip|mp3|wav|ttf)$/.test(path) &&
        (statOf(path)?.size ?? 0) < 256 * 1024,
    )
    .slice(0, FILES_READ);
  const unused = files.map(({ text, value, client, path }) => {
    const isSound = value && CLIENTS[client].faults(value, path).length === 0 && duplicateKeys(text).length === 0;
    return isSound ? JSON.stringify({ ...value, hooks: undefined, permissions: undefined }) : text;
  });
  const carried = new Set(hooks.flatMap((hook) => stepOf(hook)?.id ?? []));
  // The hooks that are disabled, or that are for another client or profile.
  const uncarried = plans.flatMap((plan) =>
    plan.hooks
      .filter(({ id, forms }) => !carried.has(id) || forms.length > 1)
      .flatMap(({ forms }) => forms.map(({ spec }) => String(spec.run))),
  );
  return mentionsOf([...paths.map((path) => disk.text(path)), ...unused, ...uncarried].join('\n'));
}

const headOf = (text: string) => text.slice(0, 600);
const takesInput = (text: string) => HOOK_INPUT.test(text) && READS_INPUT.test(text);

function looksLikeHook(path: string, folder: string, disk: Disk): boolean {
  const [name, text] = [basename(path), disk.text(path) ?? ''];
  const subfolders = dirname(relative(folder, path)).split('/');
  if (subfolders.some((part) => SUPPORT_FOLDER.test(part)) || SUPPORT_FILE.test(name)) return false;
  // "run-tests.sh" may be a hook that runs the project's tests. A test of a hook names that hook, or asserts.
  if (TEST.test(name)) return EVENT.test(headOf(text)) && !TESTS_A_HOOK.test(text.replaceAll(name, ''));
  if (takesInput(text)) return true;
  return !OTHER_NAME.test(name) && !BY_HAND.test(headOf(text)) && (text.startsWith('#!') || EVENT.test(headOf(text)));
}

function isScript(path: string): boolean {
  return SCRIPT.test(path) || (extname(path) === '' && isExecutable(path));
}

function hookFolders({ scope, layer }: DoctorContext): string[] {
  if (layer) return [join(dirname(layer.file), 'hooks')];
  const parents = new Set([scope.folder, ...Object.values(CLIENTS).map((client) => client.configDir(scope))]);
  return [...parents].map((folder) => join(folder, 'hooks'));
}

/** The scripts that look like hooks, and that no registered hook runs. */
function idleScripts(folders: readonly { folder: string; paths: string[] }[], context: DoctorContext): string[] {
  const { disk } = context;
  const scripts = folders.flatMap(({ paths }) => paths).filter(isScript);
  const reached = reachedScripts(context, scripts);
  // guard.ts beside a registered guard.js is its source, or the same hook in another language.
  const withoutExtension = (path: string) => join(dirname(path), stemOf(path));
  const reachedStems = new Set([...reached].filter((path) => disk.isFile(path)).map(withoutExtension));
  const isIdle = (path: string) =>
    scripts.includes(path) && !reached.has(path) && !reachedStems.has(withoutExtension(path));
  return folders.flatMap(({ folder, paths }) =>
    paths.filter((path) => isIdle(path) && looksLikeHook(path, folder, disk)),
  );
}

/** Of scripts that call each other, the one to register is the caller. */
function withoutHelpers(paths: readonly string[], disk: Disk): string[] {
  const scripts = paths.map((path) => ({ path, code: mentionsIn(path, disk) }));
  const isHelper = ({ path, code }: { path: string; code: Mentions }) =>
    scripts.some(
      (other) => other.path !== path && mayRun(other.code, other.path, path) && !mayRun(code, path, other.path),
    );
  return scripts.filter((script) => !isHelper(script)).map(({ path }) => path);
}

/** Nothing is lost with a script that only starts a registered one, or that is another edition of one. */
function isSpare(path: string, { hooks, disk }: DoctorContext): boolean {
  const code = mentionsIn(path, disk);
  const extend = (a: string, b: string) =>
    stemOf(a)
      .replaceAll('_', '-')
      .startsWith(`${stemOf(b).replaceAll('_', '-')}-`);
  return hooks
    .flatMap(scriptsOf)
    .some(
      (other) =>
        (other !== path && basename(other) !== basename(path) && namesFile(code, other)) ||
        (basename(other) === basename(path) && (isInside(dirname(other), path) || /[\\/]hooks[\\/]/.test(other))) ||
        extend(path, other) ||
        extend(other, path),
    );
}

const topicsOf = (path: string) =>
  stemOf(path)
    .toLowerCase()
    .split(/[-_.]/)
    .filter((word) => word.length > 3 && !COMMON_WORD.test(word));

/** A registered script for the same event and the same topic may have taken over its work. */
function hasSuccessor(path: string, { hooks, disk }: DoctorContext): boolean {
  const event = eventOf(path, disk.text(path) ?? '');
  const topics = topicsOf(path);
  return hooks
    .filter((hook) => hook.event === event)
    .flatMap(scriptsOf)
    .some((other) => topicsOf(other).some((word) => topics.includes(word)));
}

/** Whether other settings name the script, such as a template that is installed into other projects. */
function isInOtherSettings(path: string, { scope, disk, files, atSessionStart }: RuleContext): boolean {
  if (atSessionStart || scope.kind !== 'project') return false;
  const find = (folder: string, depth: number): string[] =>
    disk.list(folder).flatMap((name) => {
      const inner = join(folder, name);
      if (HOOK_SETTINGS.test(name)) return inner;
      const isEntered = !NOT_ENTERED.test(name) || files.some((file) => basename(dirname(file.path)) === name);
      return depth > 0 && isEntered && statOf(inner)?.isDirectory() ? find(inner, depth - 1) : [];
    });
  return find(scope.root, 3).some(
    (other) => !files.some((file) => file.path === other) && disk.text(other)?.includes(basename(path)),
  );
}

/** The event that a script names at its top or in its file's name, or whose input it reads. */
function eventOf(path: string, text: string): string | undefined {
  const name = basename(path).replace(/[-_]/g, '').toLowerCase();
  const inName = EVENT_NAMES.filter((event) => EVENT.test(event) && name.includes(event.toLowerCase()));
  return (
    EVENT.exec(headOf(text))?.[1] ??
    inName.sort((a, b) => b.length - a.length)[0] ??
    Object.entries(EVENT_BY_FIELD).find(([field]) => text.includes(field))?.[1]
  );
}

/** `notes` are the sections of the README and of the Markdown files in the hook folders. */
function isDeliberate(path: string, notes: readonly string[], { disk }: DoctorContext): boolean {
  const isOffered = (note: string) =>
    note.includes(basename(path)) && (ON_PURPOSE.test(note) || note.includes('"command":'));
  return ON_PURPOSE.test(headOf(disk.text(path) ?? '')) || notes.some(isOffered);
}

/** Whether a line of the project's documents names the script, and says that it is out of use. */
function isRetired(path: string, { scope, disk, atSessionStart }: RuleContext): boolean {
  if (atSessionStart || scope.kind !== 'project') return false;
  const folders = [join(scope.root, 'docs'), ...Object.values(CLIENTS).map((client) => client.configDir(scope))];
  const documents = [
    ...listFolder(scope.root).map((name) => join(scope.root, name)),
    ...folders.flatMap((folder) => filesUnder(folder, disk)),
  ].filter((each) => /\.md$/i.test(each));
  return documents.slice(0, FILES_READ).some((document) => {
    const text = disk.text(document) ?? '';
    const name = basename(path);
    return text.includes(name) && text.split('\n').some((line) => line.includes(name) && RETIRED.test(line));
  });
}

/** A name such as session-start.sh stays when a script is taken out of use, so only its text counts. */
const claimsEvent = (text: string) =>
  EVENT.test(headOf(text)) || Object.keys(EVENT_BY_FIELD).some((field) => text.includes(field));

/** It is a warning only for a script that seems forgotten, and that says itself which event it is for. */
function report(path: string, isForgotten: boolean, context: RuleContext): RuleFinding {
  const { scope, disk, plan, layer } = context;
  const event = eventOf(path, disk.text(path) ?? '');
  const isLost =
    isForgotten &&
    claimsEvent(disk.text(path) ?? '') &&
    ![hasSuccessor, isRetired, isInOtherSettings].some((excuses) => excuses(path, context));
  const news =
    isForgotten && !isLost && context.atSessionStart && ({ isNews: true, lastSeen: disk.stat(path)?.mtimeMs } as const);
  const add = hookctl(scope, 'add', { path }, '--on', event ?? 'Stop');
  // `init` refuses where there is a baseline that was ejected.
  const takeUp = hookctl(scope, findBaseline(scope) ? 'apply' : 'init');
  const inProject = plan
    ? `Register it with ${add}, or list it under doctor.ignore.`
    : `Register it in the settings, or run ${takeUp} and then ${add}.`;
  const way = layer ? `Add it under "hooks" in ${displayPath(layer.file)}, or list it under doctor.ignore.` : inProject;
  return {
    severity: isLost ? 'warning' : 'info',
    message: `${displayPath(path, scope.root)} looks like a hook, but nothing registers or calls it, so it never runs.`,
    fix: event ? way : `It names no event, so check that it is meant for Stop. ${way}`,
    file: path,
    ...news,
    cause: isLost
      ? undefined
      : { key: 'idle', spansFiles: true, fix: 'Register those that should run, and remove the others.' },
  };
}

/** Where git ignores the settings, each contributor registers the hooks, and the repository cannot tell. */
async function hasPersonalSettings(path: string, { ci, scope }: DoctorContext): Promise<boolean> {
  const client = Object.values(CLIENTS).find((each) => isInside(each.configDir(scope), path));
  return Boolean(ci && client && (await isIgnored(client.files(scope).hooks.path)));
}

export const unregisteredScript = defineRule({
  id: 'unregistered-script',
  // A script in a `hooks` folder looks like a hook, and nothing registers or calls it. It is a warning if the script's
  // text shows its event, and only a note if it is optional, retired, named in other settings, one of three or more, or
  // if a registered script may do its work.
  // Tests, libraries, git hooks and scripts that a skill names are left out.
  description: 'A hook script is there, and nothing runs it',
  async check(context) {
    const { disk, broken } = context;
    // What a broken baseline registers is not known.
    if (broken.length > 0) return [];
    const folders = hookFolders(context).map((folder) => ({ folder, paths: filesUnder(folder, disk) }));
    const idle = idleScripts(folders, context);
    if (idle.length === 0) return [];
    const all = folders.flatMap(({ paths }) => paths);
    const references = otherReferences(context, all);
    const notes = [...all, join(context.scope.root, 'README.md')]
      .filter((path) => /\.md$/i.test(path))
      .flatMap((path) => (disk.text(path) ?? '').split(/^(?=#)/m));
    const unnamed = withoutHelpers(idle, disk).filter((path) => !namesFile(references, path));
    const forgotten = unnamed.filter((path) => !isDeliberate(path, notes, context) && !isSpare(path, context));
    return Promise.all(
      unnamed.map(async (path) => ({
        ...report(path, forgotten.length <= MOST_FORGOTTEN && forgotten.includes(path), context),
        onThisMachine: await hasPersonalSettings(path, context),
      })),
    );
  },
});
