import type { Baseline } from '../baseline/load.js';
import { CLIENTS } from '../clients/index.js';
import type { ClientId } from '../model/clients.js';
import type { DesiredFile } from '../model/desired.js';
import { stateHome } from '../store/scope.js';
import { realPath } from '../support/files.js';
import { toList } from '../support/json.js';
import { displayPath, expandPath, homeFolder, isInside } from '../support/paths.js';
import { outsideFence } from './fence.js';

interface Clearing {
  baseline: Baseline;
  files: readonly DesiredFile[];
}

/** Where a session starts. For a user's baseline this is known only at session start. */
export interface SessionLaunch {
  client: ClientId;
  project: string;
}

const isMemory = (name: string, { scope }: Baseline) => scope.kind === 'user' && name === 'memory';

/** Why a folder must not be emptied, as the rest of a sentence about the folder. */
function objection(name: string, folder: string, project: string, { baseline, files }: Clearing): string | undefined {
  const isFenced = baseline.scope.kind === 'project' || name.includes('{project}');
  const outside = isFenced ? outsideFence(folder, project) : undefined;
  if (outside) return outside;
  const real = realPath(folder);
  if (isInside(realPath(stateHome()), real)) return "is part of hookctl's backups and records";
  if (real === realPath(project)) return 'is the whole project';
  const needed = [
    project,
    homeFolder(),
    stateHome(),
    ...Object.keys(baseline.stamps),
    ...files.map(({ path }) => path),
  ];
  const held = needed.find((path) => isInside(folder, path) || isInside(real, realPath(path)));
  return held && `holds ${displayPath(held, project)}`;
}

const refusal = (name: string, reason: string) => `"${name}" ${reason}, so it cannot be cleared. Name another folder.`;

/** The entries of `clear`, checked as far as can be before a session starts. */
export function compileClear(plan: Clearing): string[] {
  const { baseline } = plan;
  const { kind, root } = baseline.scope;
  const names = toList(baseline.value.clear ?? undefined);
  for (const [index, name] of names.entries()) {
    const fail = (message: string) => baseline.fail(['clear', index], message);
    if (name.includes('{session}')) fail(`"${name}" holds {session}, but a new session has nothing to clear.`);
    if (isMemory(name, baseline) || (kind === 'user' && name.includes('{project}'))) continue;
    const reason = objection(name, expandPath(name, { base: root, project: root, session: '' }), root, plan);
    if (reason) fail(refusal(name, reason));
  }
  return names;
}

/**
 * The folder that an entry of `clear` means for this launch, or why it is refused. Some clients have no memory folder.
 */
export function folderToClear(
  name: string,
  launch: SessionLaunch,
  plan: Clearing,
): { folder?: string; problem?: string } {
  const { kind, root } = plan.baseline.scope;
  const project = kind === 'project' ? root : launch.project;
  const folder = isMemory(name, plan.baseline)
    ? CLIENTS[launch.client].memoryFolder?.(project)
    : expandPath(name, { base: root, project, session: '' });
  const reason = folder && objection(name, folder, project, plan);
  return reason ? { problem: refusal(name, reason) } : { folder: folder && realPath(folder) };
}
