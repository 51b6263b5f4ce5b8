import { join, resolve } from 'node:path';
import { DIAGNOSTICS } from '../../clients/index.js';
import { PROJECT_PLACEHOLDER } from '../../model/command.js';
import { isKnown } from '../../shell/values.js';
import { displayPath } from '../../support/paths.js';
import { shellQuote } from '../../support/text.js';
import { hookCodes, type Script } from '../analysis/hook-code.js';
import { launchesOf } from '../analysis/launches.js';
import { isOnSearchPath, rewritePath, type ScriptPath, scriptPaths } from '../analysis/script-paths.js';
import { nameOf, placeIn } from '../code-findings.js';
import type { DoctorContext } from '../context.js';
import { about, type FoundHook, protocolOf, sourceFileOf } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

/** A plugin's hooks run in the folder of whichever project it is used in. */
function inPlugin({ hook, launch, value, written }: ScriptPath, { disk }: DoctorContext): RuleFinding[] {
  const root = sourceFileOf(hook)?.plugin?.root;
  if (!root || !isKnown(value) || !disk.isFile(resolve(root, launch.call.folder, value))) return [];
  const [variable] = DIAGNOSTICS[hook.client].pluginVariables;
  return [
    {
      severity: 'error',
      message: `${hook.name} runs ${written} by a relative path, which is looked for in the user's project and not in the plugin.`,
      fix: `Write "\${${variable}}"/${shellQuote(join(launch.call.folder, value))}`,
      ...about(hook, 'command'),
    },
  ];
}

function inCommand(script: ScriptPath, context: DoctorContext): RuleFinding[] {
  const { launch, hook, command, written, value, fault } = script;
  const { project, disk } = context;
  if (fault || !launch.relative || launch.optional || isOnSearchPath(script)) return [];
  if (hook.inPlugin) return inPlugin(script, context);
  const { leavesProject, projectInShell } = protocolOf(hook);
  const when = leavesProject(hook);
  if (!when) return [];
  const inProject = isKnown(value) ? join(launch.call.folder, value) : undefined;
  const resolved = `${projectInShell}/${inProject ? shellQuote(inProject) : '…'}`;
  const isThere = inProject && project && disk.isFile(resolve(project, inProject));
  // A command that asks git has another meaning where the project is not the whole repository.
  const isRepairable = isThere && hook.scope === 'project' && launch.call.folder === '.' && !hook.usesDialect;
  return [
    {
      severity: 'warning',
      message: `${hook.name} runs ${written} by a relative path, so it stops working ${when}.`,
      fix: command.argv ? `Start the path with ${PROJECT_PLACEHOLDER}/.` : `Write ${resolved}`,
      ...about(hook, 'command'),
      repair: isRepairable ? rewritePath(script, resolved) : undefined,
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
      ...placeIn(hook, script, call.start),
    };
  });
}

export const pathRelative = defineRule({
  id: 'path-relative',
  description: 'A path breaks as soon as the agent changes folder',
  check: (context) => [
    ...scriptPaths(context).flatMap((script) => inCommand(script, context)),
    ...hookCodes(context).flatMap(({ hook, scripts }) => scripts.flatMap((script) => inScript(hook, script, context))),
  ],
});
