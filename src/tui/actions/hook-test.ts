import { execa } from 'execa';
import { findScope } from '../../baseline/find.js';
import type { Scope } from '../../model/plan.js';
import { packageRoot } from '../../support/package.js';
import { dirname, join } from '../../support/path.js';
import type { HookRow } from '../listings/hooks.js';

export interface TestResult {
  /** As `hookctl test` exits: 0 if the hook worked, 1 if it is faulty, and 2 if it could not be run. */
  code: number | undefined;
  output: string;
}

/** The arguments of the `hookctl test` that tries this row's hook, and no other of that id. */
export function testArguments({ hook, isShadowed }: HookRow, scope: Scope, usesLastCall: boolean): string[] {
  const isUsers = scope.kind === 'user' || (isShadowed && hook.scope === 'user');
  const flags = [...(isUsers ? ['--user'] : []), ...(usesLastCall ? ['--last'] : [])];
  return ['test', hook.id, '--on', hook.event, '--client', hook.client, ...flags];
}

/** The test gets a process of its own, so that the UI goes on drawing, and `signal` ends the hook with all that it started. */
export async function runTest(row: HookRow, args: readonly string[], signal: AbortSignal): Promise<TestResult> {
  const isOfOuterProject = !row.found && row.hook.scope === 'project';
  const { exitCode, all, shortMessage } = await execa(
    process.execPath,
    [join(packageRoot, 'bin/hookctl.js'), ...args],
    {
      cwd: isOfOuterProject ? findScope(dirname(row.hook.layer)).root : undefined,
      stdin: 'ignore',
      all: true,
      reject: false,
      cancelSignal: signal,
      windowsHide: true,
    },
  );
  return { code: exitCode, output: all || String(shortMessage) };
}
