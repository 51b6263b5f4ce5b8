import { join } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { isExecutable } from '../../support/programs.js';
import { SYSTEM } from '../../support/system.js';
import { gitState } from '../analysis/repository.js';
import { costOfFailing, type ScriptPath, scriptPaths } from '../analysis/script-paths.js';
import { toRun } from '../commands.js';
import type { DoctorContext } from '../context.js';
import type { Disk } from '../disk.js';
import { scriptRepair } from '../fix.js';
import { about } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

function onDisk(script: ScriptPath, disk: Disk): RuleFinding[] {
  const { hook, command, fault } = script;
  const { path, interpreter, call } = script.launch;
  if (fault || !path || interpreter || !disk.isFile(path) || isExecutable(path)) return [];
  const setsModeFirst = command.traces[0].calls.some(
    ({ values, start }) => values[0] === 'chmod' && start < call.start,
  );
  if (setsModeFirst) return [];
  const mode = (disk.stat(path)?.mode ?? 0) & 0o777;
  return [
    {
      severity: 'error',
      message: `${hook.name} runs ${displayPath(path)}, which is not executable, ${costOfFailing(script)}.`,
      fix: toRun('chmod +x', { path }),
      cause: { key: path, spansFiles: true },
      ...about(hook, 'command'),
      repair: scriptRepair(hook, {
        kind: 'executable',
        file: path,
        summary: `made it executable (its mode was ${mode.toString(8)})`,
      }),
    },
  ];
}

async function inGit(context: DoctorContext): Promise<RuleFinding[]> {
  const { root } = context.scope;
  const git = await gitState(context);
  if (!git || git === 'unreadable') return [];
  return git.notExecutable
    .filter((name) => isExecutable(join(root, name)))
    .filter((name) => !/\.(exe|cmd|bat|ps1)$/i.test(name))
    .map((name) => ({
      severity: context.onWindows ? 'info' : 'warning',
      message: !SYSTEM.hasExecuteBit
        ? `${name} is not executable in git, so it cannot start in a clone on Linux or macOS.`
        : `${name} is executable here but not in git, so it cannot start in a clone.`,
      fix: toRun('git add --chmod=+x', { path: join(root, name) }),
      file: join(root, name),
      isConditional: true,
    }));
}

export const scriptNotExecutable = defineRule({
  id: 'script-not-executable',
  // A script that is run directly has no execute permission, on disk or in git. On Windows only git has one, and its
  // lack is a note.
  description: 'A script that is run directly has no execute permission',
  async check(context) {
    const here = scriptPaths(context).flatMap((script) => onDisk(script, context.disk));
    // A session start reports only what cannot start here, and does not wait for git.
    if (context.atSessionStart) return here;
    return [...here, ...(await inGit(context))];
  },
});
