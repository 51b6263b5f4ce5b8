import { DIAGNOSTICS } from '../../clients/index.js';
import { PROJECT_PLACEHOLDER } from '../../model/command.js';
import { isKnown, UNKNOWN } from '../../shell/values.js';
import { dirname, join, relative, resolve } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { shellQuote } from '../../support/text.js';
import { type HookCode, hookCodes, type Script } from '../analysis/hook-code.js';
import { launchesOf } from '../analysis/launches.js';
import { isOnSearchPath, pathEdits, type ScriptPath, scriptPaths } from '../analysis/script-paths.js';
import { type Code, sourceText } from '../analysis/scripts/code.js';
import { isUnreached } from '../analysis/unreached.js';
import { relativeUse } from '../analysis/working-folder.js';
import { nameOf, placeIn } from '../code-findings.js';
import { adviceFor, commandRepair, withYamlHint } from '../command-edits.js';
import type { DoctorContext } from '../context.js';
import { about, type FoundHook, protocolOf, sourceFileOf, stepOf } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

const READS_HOOK_INPUT = /\b(tool_input|tool_response|hook_event_name|stop_hook_active|transcript_path)\b/;

const pluginRootOf = ({ client }: FoundHook) => `\${${DIAGNOSTICS[client].plugins?.rootVariables[0]}}`;

function fromPluginRoot(script: ScriptPath, path: string): string {
  const root = pluginRootOf(script.hook);
  return adviceFor(script.hook, pathEdits(script, `"${root}"/${shellQuote(path)}`), `Start the path with ${root}/.`);
}

/** A plugin's hooks run in the folder of whichever project it is used in. */
function inPlugin(script: ScriptPath, { disk }: DoctorContext): RuleFinding[] {
  const { hook, launch, value, written } = script;
  const root = sourceFileOf(hook)?.plugin?.root;
  if (!root || launch.optional || !isKnown(value) || !disk.isFile(resolve(root, launch.call.folder, value))) return [];
  return [
    {
      severity: 'error',
      message: `${hook.name} runs ${written} by a relative path, which is looked for in the user's project and not in the plugin.`,
      fix: fromPluginRoot(script, join(launch.call.folder, value)),
      cause: { key: 'plugin', fix: `Start each path with "${pluginRootOf(hook)}"/.` },
      ...about(hook, 'command'),
    },
  ];
}

/** The rest of a path that starts in a project which doctor cannot see. */
function inOthersProject({ launch, value, written, fault }: ScriptPath): string | undefined {
  if (fault || launch.optional || launch.call.tested) return undefined;
  const path = value.slice(`${UNKNOWN}/`.length);
  return /^"?\$\{?\w+PROJECT_DIR\b/.test(written) && value.startsWith(`${UNKNOWN}/`) && isKnown(path)
    ? path
    : undefined;
}

/** Whether a plugin or a layer has a hook at this path. Any other script may exist in every project. */
function shipsHook(root: string, path: string, { disk }: DoctorContext): boolean {
  const text = path.startsWith('node_modules/') ? undefined : sourceText(join(root, path), disk);
  return text !== undefined && (/(^|^\.\w+\/)hooks\//.test(path) || READS_HOOK_INPUT.test(text));
}

/**
 * A plugin that looks for its own hook in the project works only in its own repository. But the plugin may install a
 * script in a project's hidden folder.
 */
function pluginsOwnInProject(script: ScriptPath, context: DoctorContext): RuleFinding[] {
  const { hook } = script;
  const { plugin, isPublished } = sourceFileOf(hook) ?? {};
  const path = inOthersProject(script);
  if (!plugin || !isPublished || !path || path.startsWith('.') || !shipsHook(plugin.root, path, context)) return [];
  return [
    {
      severity: 'warning',
      message: `${hook.name} looks for ${path} in the user's project, but that script is a part of the plugin.`,
      fix: fromPluginRoot(script, path),
      cause: { key: 'plugin', fix: `Start each path with "${pluginRootOf(hook)}"/.` },
      ...about(hook, 'command'),
    },
  ];
}

/** hookctl finds a layer's script only by a plain relative path. Any other is looked for in the project that extends it. */
function layersOwnInProject(script: ScriptPath, context: DoctorContext): RuleFinding[] {
  const { layer, disk } = context;
  const { hook, launch, fault } = script;
  if (!layer || fault || launch.optional) return [];
  const path = launch.relative && launch.path ? relative(layer.root, launch.path) : inOthersProject(script);
  if (!path || !(launch.relative ? disk.isFile(join(layer.root, path)) : shipsHook(layer.root, path, context)))
    return [];
  const plain = shellQuote(relative(dirname(layer.file), join(layer.root, path)));
  return [
    {
      severity: 'warning',
      message: `${hook.name} looks for ${path} in the project that extends the layer, but that script is a part of the layer.`,
      fix: `Write the path as ${plain}, with no variable and no cd before it.`,
      cause: { key: 'layer', fix: "Write each path from the layer's file, with no variable and no cd before it." },
      ...about(hook, 'command'),
    },
  ];
}

/** A command that tests for a script may mean each project's own, or have another way to it. */
function isSkippedByMistake({ hook, launch, command }: ScriptPath, { disk }: DoctorContext): boolean {
  const hasOtherWay = command.launches.some(({ relative, call }) => !relative && call.start > launch.call.start);
  return hook.scope === 'project' && !hasOtherWay && disk.isFile(launch.path ?? '');
}

function inCommand(script: ScriptPath, context: DoctorContext): RuleFinding[] {
  const { launch, hook, command, written, value, fault } = script;
  const { project, disk } = context;
  if (fault || !launch.relative || isOnSearchPath(script)) return [];
  if (hook.inPlugin) return inPlugin(script, context);
  if (context.layer) return [];
  const { leavesProject, projectInShell } = protocolOf(hook);
  const when = leavesProject(hook);
  if (!when || (launch.optional && !isSkippedByMistake(script, context))) return [];
  const inProject = isKnown(value) ? join(launch.call.folder, value) : undefined;
  const edits = inProject ? pathEdits(script, `${projectInShell}/${shellQuote(inProject)}`) : [];
  const forBoth = command.inPowerShell && DIAGNOSTICS[hook.client].windows.project;
  const inWords = forBoth
    ? `Write the path as "${forBoth}/${inProject ?? '…'}".`
    : `Start the path with ${projectInShell}/.`;
  const start = command.argv ? PROJECT_PLACEHOLDER : forBoth || projectInShell;
  const isThere = inProject && project && disk.isFile(resolve(project, inProject));
  // A command that asks git has another meaning where the project is not the whole repository.
  const isRepairable = isThere && hook.scope === 'project' && launch.call.folder === '.' && !hook.usesDialect;
  return [
    {
      severity: 'warning',
      message: `${hook.name} runs ${written} by a relative path, so it stops working ${when}.`,
      fix: command.argv ? `Start the path with ${PROJECT_PLACEHOLDER}/.` : adviceFor(hook, edits, inWords),
      cause: { key: start, fix: withYamlHint(hook, `Start each path with ${start}/.`) },
      isConditional: true,
      ...about(hook, 'command'),
      repair: isRepairable ? commandRepair(hook, edits) : undefined,
    },
  ];
}

/** A script that sources or runs another by a relative path. */
function inScript(hook: FoundHook, script: Script, { project, disk }: DoctorContext): RuleFinding[] {
  const when = protocolOf(hook).leavesProject(hook);
  if (!when || hook.inPlugin || !script.trace || script.launch.call.folder !== '.') return [];
  return launchesOf(script.trace, project).flatMap((launch) => {
    const { path, call } = launch;
    const followsSession = launch.relative && call.folder === '.' && !call.inFunction;
    if (!followsSession || launch.optional || !path || !disk.isFile(path)) return [];
    return {
      severity: 'warning',
      message: `${nameOf(hook, script)} finds ${displayPath(path)} by a relative path, so it fails ${when}.`,
      fix: `Start the path with ${protocolOf(hook).projectInShell} or "$(dirname "$0")".`,
      cause: { key: 'in a script', spansFiles: true },
      isConditional: true,
      ...placeIn(hook, script, call.start),
    };
  });
}

/** Code that looks for the project's files in its working folder. */
function inWorkingFolder(hookCode: HookCode, code: Code, { project, disk }: DoctorContext): RuleFinding[] {
  const { hook, command } = hookCode;
  const { leavesProject, projectInShell } = protocolOf(hook);
  const when = leavesProject(hook);
  // A hook that serves many projects may mean whichever folder the agent is in, and so may a baseline's command.
  if (!when || !project || hook.inPlugin || hook.scope !== 'project' || (!code.file && stepOf(hook))) return [];
  // From any other folder, the client does not find a script with a relative path at all.
  if (command.launches.some(({ relative, call }) => relative || call.folder !== '.')) return [];
  const use = relativeUse(code, hookCode, project, disk);
  if (!use || isUnreached(use.start, code, hook)) return [];
  const fix = `Start from the project's root, which is ${projectInShell}.`;
  return [
    {
      severity: 'warning',
      message: `${nameOf(hook, code)} ${use.problem}, so it misses the project's files ${when}.`,
      fix:
        use.followsFolder && code.trace
          ? `Begin the ${code.file ? 'script' : 'command'} with: cd ${projectInShell} || exit`
          : fix,
      cause: { key: 'in a script', spansFiles: true, fix },
      isConditional: true,
      ...placeIn(hook, code, use.start),
    },
  ];
}

export const pathRelative = defineRule({
  id: 'path-relative',
  // A relative path, in a command or inside a script, breaks when the agent changes folder, and so does a build tool that
  // needs the root, or `cwd` taken for the root. Or a plugin or a layer looks for its own script in the user's project. hookctl finds the
  // scripts that a baseline names from the project's root.
  description: 'A path breaks as soon as the agent changes folder',
  check: (context) => [
    ...scriptPaths(context).flatMap((script) => [
      ...inCommand(script, context),
      ...pluginsOwnInProject(script, context),
      ...layersOwnInProject(script, context),
    ]),
    ...hookCodes(context).flatMap((hookCode) =>
      hookCode.own.flatMap((code) => {
        const script = hookCode.scripts.find((each) => each === code);
        const launches = script ? inScript(hookCode.hook, script, context) : [];
        return launches.length > 0 ? launches : inWorkingFolder(hookCode, code, context);
      }),
    ),
  ],
});
