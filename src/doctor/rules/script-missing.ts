import { basename, dirname, join, resolve } from '../../support/path.js';
import { displayPath, homeFolder, isInside } from '../../support/paths.js';
import { repositoryOf } from '../../support/repository.js';
import { nearest } from '../../support/suggest.js';
import type { Launch } from '../analysis/launches.js';
import { trueSpelling } from '../analysis/path-case.js';
import { costOfFailing, isInOnesHome, type ScriptPath, scriptPaths, worksOnWindows } from '../analysis/script-paths.js';
import { withYamlHint } from '../command-edits.js';
import type { DoctorContext } from '../context.js';
import type { Disk } from '../disk.js';
import { about, type FoundHook, protocolOf, scriptsOf } from '../hooks.js';
import { type Cause, defineRule, type RuleFinding } from '../rule.js';

function hasFallback({ launch, command }: ScriptPath, disk: Disk): boolean {
  // In `a.sh || b.sh`, either is enough.
  const isOtherChoice = ({ path, call }: Launch) =>
    (call.start > launch.call.start ? launch.call.tested : call.tested && launch.call.conditions) &&
    path &&
    disk.isFile(path);
  return command.launches.some((other) => other.call !== launch.call && isOtherChoice(other));
}

/** Scripts that are missing with their whole folder have one cause. */
function causeOf(path: string, disk: Disk): Cause {
  const folder = dirname(path);
  const key = disk.stat(folder) ? path : folder;
  return { key, spansFiles: true };
}

/** A dotfiles repository has the scripts that it runs from a hidden folder of the home. */
const isInstalledCopy = ({ launch: { named } }: ScriptPath) => named?.startsWith(`${homeFolder()}/.`);

/** A script of that name which the project has elsewhere, or one beside the path with nearly that name. */
function likelyMeant({ hook, launch }: ScriptPath, path: string, { scope, hooks, disk }: DoctorContext) {
  const name = basename(path);
  const folders = [join(dirname(hook.entryFile), 'hooks'), ...hooks.flatMap(scriptsOf).map((each) => dirname(each))];
  const moved = launch.named
    ? launch.path
    : [...new Set(folders)].map((folder) => join(folder, name)).find((each) => disk.isFile(each));
  const near = nearest(name, disk.list(dirname(path)));
  return trueSpelling(path, scope.root, disk) ?? (moved ? displayPath(moved) : near === name ? undefined : near);
}

function explain(script: ScriptPath, path: string, context: DoctorContext): RuleFinding {
  const { disk } = context;
  const { name } = script.hook;
  const shown = displayPath(path);
  if (script.launch.optional || hasFallback(script, disk))
    return {
      severity: 'info',
      message: `${name} skips ${shown}, which does not exist.`,
      fix: 'If it is needed here, restore it.',
    };
  if (isInstalledCopy(script))
    return {
      severity: 'warning',
      message: `${name} runs ${shown}, which exists only in this project, not in the home folder.`,
      cause: { key: 'not installed' },
      fix: 'Install it there, or use "$CLAUDE_PROJECT_DIR".',
    };
  if (path.includes('/node_modules/'))
    return {
      severity: 'warning',
      message: `${name} runs ${shown}, which is not installed, ${costOfFailing(script)}.`,
      fix: "Install the project's dependencies.",
    };
  const near = likelyMeant(script, path, context);
  const state = disk.stat(path) ? 'is a folder' : 'does not exist';
  return {
    severity: 'error',
    message: `${name} runs ${shown}, which ${state}, ${costOfFailing(script)}.`,
    fix: near ? `Did you mean ${near}?` : 'Restore the script, correct the path, or remove the hook.',
  };
}

function inOnePersonsHome(script: ScriptPath, { scope }: DoctorContext): RuleFinding | undefined {
  const { hook, launch, written } = script;
  const isInOneCheckout = launch.named && !isInstalledCopy(script) && /^([A-Z]:)?\//.test(script.value);
  if (launch.optional || scope.kind === 'user' || !(isInOnesHome(script) || isInOneCheckout)) return undefined;
  const where = isInOnesHome(script) ? "one person's home folder" : "one person's checkout";
  return {
    severity: 'warning',
    message: `${hook.name} runs ${written}, which is in ${where}, so it fails for everyone else.`,
    fix: withYamlHint(
      hook,
      `Start the path with ${protocolOf(hook).projectInShell}${isInOneCheckout ? '' : ' or "$HOME"'}.`,
    ),
    cause: { key: 'personal' },
    ...about(hook, 'command'),
  };
}

/** What lies beside one checkout is in no clone, whether or not this machine has it. */
function besideCheckout({ hook, launch, written }: ScriptPath, { scope }: DoctorContext): RuleFinding | undefined {
  const { path, relative, optional } = launch;
  if (!path || !relative || optional || hook.scope !== 'project' || hook.inPlugin) return undefined;
  if (isInside(repositoryOf(scope.root) ?? scope.root, path)) return undefined;
  return {
    severity: 'warning',
    message: `${hook.name} runs ${written}, which is outside the repository, so it fails in a fresh clone.`,
    fix: 'Move the script into the repository, or correct the path.',
    cause: { key: 'outside' },
    ...about(hook, 'command'),
  };
}

const FOR_ONE_SYSTEM = /^(command_?)?(windows|powershell|linux|osx)$/i;
const RELATIVE_SCRIPT = /(?<=^|\s|\s["'])[\w.][\w.-]*([\\/][\w.-]+)+\.(ps1|cmd|bat|sh|py|[cm]?js)(?=["']?(\s|;|$))/;

/** An entry may have a second command for another system, which doctor does not trace. */
function forOtherSystems(hook: FoundHook, { project, disk }: DoctorContext): RuleFinding[] {
  if (!project || hook.scope !== 'project' || hook.inPlugin || !('entry' in hook.origin)) return [];
  return Object.entries(hook.fields).flatMap(([key, text]) => {
    if (key === hook.commandKey || !FOR_ONE_SYSTEM.test(key) || typeof text !== 'string') return [];
    const script = /Test-Path|\bcd |-Location|Join-Path/i.test(text) ? undefined : RELATIVE_SCRIPT.exec(text)?.[0];
    const path = script && resolve(project, String(hook.fields.cwd ?? '.'), script.replaceAll('\\', '/'));
    if (!path || disk.isFile(path) || scriptsOf(hook).includes(path)) return [];
    return {
      severity: 'warning',
      message: `${hook.name} has a "${key}" command that runs ${displayPath(path)}, which does not exist, so the hook fails on that system.`,
      fix: `Add the script, or correct "${key}".`,
      cause: { key, spansFiles: true },
      ...about(hook, 'command'),
    };
  });
}

export const scriptMissing = defineRule({
  id: 'script-missing',
  // A script does not exist. It is only a note when the command tests for it first, and no finding when an earlier part
  // of the command may make it.
  description: 'A script does not exist',
  check: (context) => [
    ...context.hooks.flatMap((hook) => (context.atSessionStart ? [] : forOtherSystems(hook, context))),
    ...scriptPaths(context).flatMap((script) => {
      const personal = context.ci ? (inOnePersonsHome(script, context) ?? besideCheckout(script, context)) : undefined;
      if (personal) return personal;
      if (script.fault?.kind !== 'missing' || (context.ci && worksOnWindows(script))) return [];
      const { path } = script.fault;
      const cause = causeOf(path, context.disk);
      return { cause, ...explain(script, path, context), ...about(script.hook, 'command'), absent: path };
    }),
  ],
});
