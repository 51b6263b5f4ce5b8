import { join, resolve } from 'node:path';
import { RUNTIMES } from '../../clients/runtimes.js';
import { isKnown } from '../../shell/values.js';
import { displayPath } from '../../support/paths.js';
import { shellQuote } from '../../support/text.js';
import { canonicalHookCodes, type Script } from '../analysis/hook-code.js';
import { launchesOf } from '../analysis/launches.js';
import { isOnSearchPath, rewritePath, type ScriptPath, scriptPaths } from '../analysis/script-paths.js';
import { nameOf, placeIn } from '../code-findings.js';
import type { DoctorContext } from '../context.js';
import { about, type FoundHook } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

function inCommand(script: ScriptPath, { project, disk }: DoctorContext): RuleFinding[] {
  const { launch, hook, command, written, value, fault } = script;
  const { projectVariable } = RUNTIMES[hook.client];
  if (fault || !launch.relative || launch.optional) return [];
  // Only in the canonical protocol does a hook's folder follow the session's.
  if (hook.usesDialect || hook.event === 'Setup' || !projectVariable || isOnSearchPath(script)) return [];
  const inProject = isKnown(value) ? join(launch.call.folder, value) : undefined;
  const root = hook.inPlugin ? 'CLAUDE_PLUGIN_ROOT' : projectVariable;
  const resolved = `"$${root}"/${inProject ? shellQuote(inProject) : '…'}`;
  const isThere = inProject && project && disk.isFile(resolve(project, inProject));
  const isRepairable = isThere && hook.scope === 'project' && launch.call.folder === '.';
  return [
    {
      severity: 'warning',
      message: `${hook.name} runs ${written} by a relative path, so it stops working as soon as the agent changes folder.`,
      fix: command.argv ? `Start the path with \${${projectVariable}}/.` : `Write ${resolved}`,
      ...about(hook, 'command'),
      repair: isRepairable ? rewritePath(script, resolved) : undefined,
    },
  ];
}

/** A script that sources or runs another by a relative path. */
function inScript(hook: FoundHook, script: Script, { project, disk }: DoctorContext): RuleFinding[] {
  if (!script.trace || script.launch.call.folder !== '.') return [];
  return launchesOf(script.trace, project).flatMap((launch) => {
    const { path, call } = launch;
    const followsSession = launch.relative && call.folder === '.' && !call.inFunction;
    if (!followsSession || launch.optional || !path || !disk.isFile(path)) return [];
    return {
      severity: 'warning',
      message: `${nameOf(hook, script)} finds ${displayPath(path)} by a relative path, so it fails as soon as the agent changes folder.`,
      fix: 'Start the path with "$CLAUDE_PROJECT_DIR" or "$(dirname "$0")".',
      ...placeIn(hook, script, call.start),
    };
  });
}

export const pathRelative = defineRule({
  id: 'path-relative',
  description: 'A path breaks as soon as the agent changes folder',
  check: (context) => [
    ...scriptPaths(context).flatMap((script) => inCommand(script, context)),
    ...canonicalHookCodes(context).flatMap(({ hook, scripts }) =>
      scripts.flatMap((script) => inScript(hook, script, context)),
    ),
  ],
});
