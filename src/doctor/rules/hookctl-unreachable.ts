import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLIENTS } from '../../clients/index.js';
import { callsHookctl } from '../../model/registration.js';
import { locationPath } from '../../store/location.js';
import { readChains } from '../../store/plan.js';
import { commandFor } from '../../store/scope.js';
import { realPath } from '../../support/files.js';
import { displayPath } from '../../support/paths.js';
import { findProgram, isExecutable } from '../../support/tools.js';
import type { DoctorContext } from '../context.js';
import { defineRule, type RuleFinding } from '../rule.js';

function withoutBaseline({ files, plans, broken }: DoctorContext): RuleFinding[] {
  const governed = [...plans, ...broken].map(({ scope }) => scope.kind);
  return files
    .filter(({ scope, plugin }) => !plugin && !governed.includes(scope))
    .filter(({ value = {}, client }) => CLIENTS[client].hookFile.read(value).some(callsHookctl))
    .map(({ path, line }) => ({
      severity: 'error',
      message: `${displayPath(path)} calls hookctl, but there is no baseline for it, so those entries run no hook.`,
      fix: 'Restore the baseline, or remove the entries.',
      file: path,
      line: line(['hooks']),
    }));
}

/** Follows the `run` script's search, without running that script, which is a file of the project. */
function notFound({ scope, plan, disk }: DoctorContext): RuleFinding[] {
  if (!plan) return [];
  const [node = '', recorded = ''] = disk.text(locationPath())?.split('\n') ?? [];
  const copies = [
    ...(scope.kind === 'project' ? [join(scope.root, 'node_modules', 'hookctl')] : []),
    recorded,
    ...findProgram('hookctl').map((program) => dirname(dirname(realPath(program)))),
  ];
  const hasCopy = copies.some((folder) => folder && existsSync(join(folder, 'dist', 'dispatch.cjs')));
  if (hasCopy && (isExecutable(node) || findProgram('node').length > 0)) return [];
  const run = join(scope.folder, 'run');
  return [
    {
      // Before the first apply, as in a fresh clone under CI, there is nothing to find yet.
      severity: readChains(scope) ? 'error' : 'warning',
      message: `${displayPath(run)} cannot find ${hasCopy ? 'Node' : 'hookctl'} on this machine, so no hook of the baseline runs.`,
      fix: `Run \`${commandFor(scope, 'apply')}\`, which records where both are.`,
      file: run,
    },
  ];
}

export const hookctlUnreachable = defineRule({
  id: 'hookctl-unreachable',
  description: 'The run script cannot find hookctl',
  check: (context) => [...withoutBaseline(context), ...notFound(context)],
});
