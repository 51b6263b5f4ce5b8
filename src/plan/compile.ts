import type { Resolver } from '../baseline/extends.js';
import { type Baseline, loadBaseline } from '../baseline/load.js';
import { CLIENTS, DEFAULT_CLIENT } from '../clients/index.js';
import { inProfile } from '../clients/profiles.js';
import type { ClientId } from '../model/clients.js';
import { CLIENT_IDS } from '../model/clients.js';
import type { DesiredFile } from '../model/desired.js';
import type { Chains, Scope } from '../model/plan.js';
import type { PluginRule } from '../model/plugins.js';
import type { Profile } from '../model/profile.js';
import type { AppliedPlan } from '../store/plan.js';
import { buildChains, type Gap, readConstraints } from './chains.js';
import { compileClear } from './clear.js';
import { checkOffSwitch, checkSeparateFiles, clientFiles } from './client-files.js';
import { compileFiles, type TemplateDrafts } from './files.js';
import { compileHooks, type Hook } from './hooks.js';
import { type Accepted, refuseChangedLayers, refuseUnexplainedLoss } from './lock/changed-layers.js';
import { compilePlugins } from './plugins.js';
import { checkProfileNames, governedProfiles, withoutLinkedCopies } from './profiles.js';
import { protectFiles } from './protection.js';
import { routeSteps } from './routing.js';
import { runFiles } from './run-files.js';
import { withoutSpareSkills } from './skills.js';
import { hasSubfolders } from './subfolders.js';

/** What a baseline asks for. Compiling a plan changes nothing on disk. */
export interface Plan {
  scope: Scope;
  baseline: Baseline;
  clients: ClientId[];
  /** The config folders that the user's baseline governs. A project has none. */
  profiles: Profile[];
  hooks: Hook[];
  chains: Chains;
  plugins: PluginRule[];
  /** In write order: a file is written before any entry that calls it. */
  files: DesiredFile[];
  /** The folders to empty at a fresh start-up, as the baseline writes them. */
  clear: string[];
  gaps: Gap[];
  /** The plan's files are the last applied ones, not the baseline's, so the lock file does not describe them. */
  isPast?: true;
}

function clientsOf({ value }: Baseline): ClientId[] {
  const named = CLIENT_IDS.filter((id) => value.clients?.[id] !== undefined);
  return named.length > 0 ? named.filter((id) => value.clients?.[id] !== false) : [DEFAULT_CLIENT];
}

export interface PlanOptions {
  /** The text that the baseline is about to have. */
  draft?: { file: string; text: string };
  /** The texts that the baseline's templates are about to have. */
  templates?: TemplateDrafts;
  /** The user ran the command here, so a baseline without `profiles` starts to govern the clients' current folders. */
  enrols?: boolean;
  /** Only `apply` accepts a layer that differs from the lock's. */
  accepts?: Accepted;
  /** Where the layers are, for a caller that is about to change the vendored ones. */
  resolve?: Resolver;
}

function filesOf(id: ClientId, plan: Plan): DesiredFile[] {
  const { scope, profiles, baseline } = plan;
  const places = scope.kind === 'project' ? [undefined] : profiles.filter(({ client }) => client === id);
  const files = places.flatMap((profile) =>
    inProfile(profile, () => clientFiles(CLIENTS[id], profile, plan, baseline)),
  );
  return withoutLinkedCopies(files, baseline);
}

/** The file that overrides a client's settings may be governed under `files`. */
function checkOverrides(id: ClientId, { scope, files, chains, baseline }: Plan): void {
  const { overrides } = CLIENTS[id].files(scope);
  const file = files.find(({ path }) => path === overrides?.path);
  if (file?.kind === 'data') checkOffSwitch(file, CLIENTS[id], chains[id] ?? {}, baseline);
}

function compile(baseline: Baseline, { templates = new Map(), enrols = false }: PlanOptions): Plan {
  const { scope } = baseline;
  const hooks = compileHooks(baseline, templates);
  const constraints = readConstraints(hooks, baseline);
  const clients = clientsOf(baseline);
  const profiles = clients.flatMap((id) => governedProfiles(id, baseline, enrols));
  checkProfileNames(hooks, profiles, baseline);
  const plugins = compilePlugins(baseline, clients);
  const plan: Plan = { scope, baseline, clients, profiles, hooks, chains: {}, plugins, files: [], clear: [], gaps: [] };
  for (const id of clients) {
    const own = profiles.filter(({ client }) => client === id);
    const { chains, gaps } = buildChains(hooks, CLIENTS[id], own, constraints, baseline);
    plan.chains[id] = chains;
    plan.gaps.push(...gaps);
  }
  routeSteps(plan);
  plan.files.push(
    ...runFiles(plan),
    ...withoutSpareSkills(
      clients.flatMap((id) => filesOf(id, plan)),
      scope,
    ),
  );
  checkSeparateFiles(plan.files, baseline);
  plan.files.push(...compileFiles(baseline, plan.files, templates));
  for (const id of clients) checkOverrides(id, plan);
  plan.files = protectFiles(plan);
  plan.clear = compileClear(plan);
  return plan;
}

/** Throws a UserError, with file and line, when the baseline is missing or broken, or a layer is not the locked one. */
export function loadPlan(scope: Scope, options: PlanOptions = {}): Plan {
  const baseline = loadBaseline(scope, options.draft, options.resolve);
  refuseChangedLayers(baseline, options.accepts);
  const plan = compile(baseline, options);
  if (!options.accepts) refuseUnexplainedLoss(plan);
  return plan;
}

/** What the dispatcher needs of a plan. */
export function toApplied({ chains, baseline, profiles, plugins }: Plan): AppliedPlan {
  const subfolders = hasSubfolders(baseline);
  return { chains, sources: baseline.stamps, profiles, plugins, subfolders };
}
