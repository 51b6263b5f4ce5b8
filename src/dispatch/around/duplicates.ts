// Claude Code and Gemini CLI run a command once, however many of their files hold it. Behind hookctl's entry they cannot
// see that, so the dispatcher does it for them. In doubt a hook runs twice, which is better than not at all.

import { readFileSync } from 'node:fs';
import { currentChains } from '../../clients/profiles.js';
import type { Duplicates } from '../../clients/types/runtime.js';
import type { Step } from '../../model/plan.js';
import { chained } from '../../model/plan.js';
import { readPlan } from '../../store/plan.js';
import { enclosingProject, projectScope, userScope } from '../../store/scope.js';
import { readSession } from '../../store/sessions.js';
import { variable } from '../../support/environment.js';
import { statOf } from '../../support/files.js';
import { commandLineOf } from '../../support/system.js';
import type { HookCall } from '../hook-call.js';
import { eventRendezvous } from '../hook-call.js';
import { protocolOf } from '../protocol.js';
import type { ChainWrapper } from '../work.js';

interface SharedFile {
  path: string;
  text: string;
  changedAt: number;
}

function readShared(path: string): SharedFile[] {
  const stat = statOf(path);
  return stat?.isFile() ? [{ path, text: readFileSync(path, 'utf8'), changedAt: stat.mtimeMs }] : [];
}

/** Whether the client is known to have this file, as it is now, in force. */
function isLoaded({ changedAt }: SharedFile, { runtime, scope, session }: HookCall): boolean {
  const startedAt = Date.parse(readSession(scope, session)?.startedAt ?? '');
  const isRead = changedAt < startedAt || Date.now() - changedAt > (runtime.reloadMs ?? Number.POSITIVE_INFINITY);
  const flag = runtime.wrappers.duplicates?.omittingFlag;
  return isRead && (!flag || commandLineOf(Number(variable(runtime.pidVariable)))?.includes(flag) === false);
}

function takesCall(step: Step, call: HookCall): boolean {
  return call.inputs.some((input) => protocolOf(step, call).takes(input));
}

async function hasPlainEntry(
  step: Step,
  command: string,
  files: readonly SharedFile[],
  call: HookCall,
): Promise<boolean> {
  const holders = files.filter((file) => file.text.includes(JSON.stringify(command)) && isLoaded(file, call));
  if (holders.length === 0) return false;
  const { isRunByClient } = await import('../../session/index.js');
  const takesMatcher = (match?: string) => takesCall({ ...step, match }, call);
  return holders.some(({ path }) => isRunByClient(call.client, path, step, takesMatcher, call.entryEvent));
}

/** The steps that the other baseline, the user's or the project's, has for this call. */
function otherScopeSteps(call: HookCall): Step[] {
  const above = call.scope.kind === 'user' ? enclosingProject(call.project) : undefined;
  const project = above && readPlan(above)?.subfolders ? above : projectScope(call.project);
  const other = call.scope.kind === 'project' ? userScope() : project;
  return chained(currentChains(readPlan(other)?.chains, call.client)[call.event]).filter((step) =>
    takesCall(step, call),
  );
}

const commandOf = ({ action, cleanup }: Step) => (action.kind === 'shell' && !cleanup ? action.command : undefined);

/** The ids of the steps that run anyway: as a plain entry of another file, or in the other baseline's chain. */
async function runElsewhere(call: HookCall, steps: readonly Step[], paths: readonly string[]): Promise<string[]> {
  const files = paths.flatMap(readShared);
  const mayShare = call.scope.kind === 'user' || files.some(({ text }) => text.includes('hookctl/run'));
  const others = mayShare ? otherScopeSteps(call) : [];
  const ids: string[] = [];
  for (const step of steps) {
    const command = commandOf(step);
    if (command === undefined || files.length + others.length === 0 || !takesCall(step, call)) continue;
    // A relative script is another file in each baseline.
    const isSame = (other: Step) =>
      commandOf(other) === command &&
      other.timeoutMs === step.timeoutMs &&
      other.failClosed === step.failClosed &&
      other.usesDialect === step.usesDialect;
    const isShared = others.some(isSame) && step.action.kind === 'shell' && step.action.scripts.length === 0;
    const isTaken = isShared
      ? !eventRendezvous(call, command).lead(call.scope.kind)
      : await hasPlainEntry(step, command, files, call);
    if (isTaken) ids.push(step.id);
  }
  return ids;
}

export function skipDuplicates({ otherFiles }: Duplicates): ChainWrapper {
  return async (work, next) => {
    const { call, steps } = work;
    if (call.sender !== 'client' || !steps.some(commandOf)) return next(work);
    // This only saves a second run, so its failure must not keep a hook from running.
    const elsewhere = await runElsewhere(call, steps, otherFiles(call.scope, call.project)).catch(() => []);
    return next({ ...work, elsewhere });
  };
}
