import { findBaseline } from '../baseline/find.js';
import { CLIENTS } from '../clients/index.js';
import type { Scope } from '../model/plan.js';
import type { Plan } from '../plan/compile.js';
import { isEjected } from '../store/ejection.js';
import { scopesOf, userScope } from '../store/scope.js';
import { isExpected } from '../support/errors.js';
import { isObject, uniqueValues } from '../support/json.js';
import { isWindows } from '../support/system.js';
import { Disk } from './disk.js';
import { withDistinctIds } from './hook-ids.js';
import {
  baselineHooks,
  type FoundHook,
  fileHooks,
  type HookSurroundings,
  isDispatched,
  type LoadedClientFile,
} from './hooks.js';
import { isTurnedOff } from './module-state.js';
import { findSources, type Reach } from './sources.js';

/** Everything that affects the hooks of one scope, read once for all the rules. */
export interface DoctorContext extends HookSurroundings, Reach {
  disk: Disk;
  /** The scope's own plan, if it has a valid baseline. */
  plan: Plan | undefined;
  /** The scope's own plan and, in a project, the user's. */
  plans: Plan[];
  broken: { scope: Scope; error: Error }[];
  files: LoadedClientFile[];
  /** The hooks that fire. */
  hooks: FoundHook[];
  /** The plugins' hooks that a baseline keeps from firing. */
  turnedOff: FoundHook[];
}

/** The plans that have been compiled in one run, by the folder of their scope. */
const plansOf = memoised((_disk: Disk) => new Map<string, Plan>());

/**
 * `compiled` spares a caller that has the scope's plan from compiling it again. Contexts that share a `disk` read and
 * parse each file once between them.
 */
export async function readContext(
  scope: Scope,
  compiled?: Plan,
  options: Reach = {},
  disk = new Disk(),
): Promise<DoctorContext> {
  const broken: DoctorContext['broken'] = [];
  const tryPlan = async (of: Scope): Promise<Plan | undefined> => {
    try {
      disk.stat(of.folder);
      // The hooks of a baseline that was ejected are plain entries now.
      if (!findBaseline(of) || isEjected(of)) return undefined;
      // The compiler takes longer to load than plain settings take to check.
      const plan = plansOf(disk).get(of.folder) ?? (await import('../plan/compile.js')).loadPlan(of);
      plansOf(disk).set(of.folder, plan);
      return plan;
    } catch (error) {
      if (!isExpected(error)) throw error;
      broken.push({ scope: of, error: error as Error });
      return undefined;
    }
  };
  const plan = compiled ?? (await tryPlan(scope));
  const userPlan = scope.kind === 'project' ? await tryPlan(userScope()) : undefined;
  const plans = [plan, userPlan].filter((each) => each !== undefined);
  for (const path of plans.flatMap(({ baseline }) => Object.keys(baseline.stamps))) disk.watched.add(path);

  const configFiles = scopesOf(scope).flatMap((each) =>
    Object.values(CLIENTS).flatMap((client) => Object.values(client.files(each))),
  );
  await Promise.all(uniqueValues(configFiles).map((file) => file && disk.preload(file)));
  const sources = await findSources(scope, disk, options);
  const files = await Promise.all(
    sources.map(async (source): Promise<LoadedClientFile> => ({ ...source, ...(await disk.loadSource(source)) })),
  );
  const around: HookSurroundings = {
    scope,
    project: scope.kind === 'project' ? scope.root : undefined,
    onWindows: isWindows && !options.ci,
    env: Object.assign({}, ...files.map(({ value }) => value?.env).filter(isObject)),
  };
  const found = withDistinctIds([
    ...plans.flatMap((each) => baselineHooks(each, around, files)),
    ...files.flatMap((file) => fileHooks(file, plans, around)),
  ]);
  const turnedOff = found.filter((hook) => isTurnedOff({ disk, files }, plans, hook));
  const hooks = found.filter((hook) => !turnedOff.includes(hook));
  return { ...around, ...options, disk, plan, plans, broken, files, hooks, turnedOff };
}

/** For a rule about what a baseline says, and not about what it has installed: the scope's own plan, or the layer's. */
export const writtenPlan = ({ plan, plans, layer }: DoctorContext) => (layer ? plans[0] : plan);

/** The hooks that the scope's own baseline declares. */
export function declaredHooks({ hooks, plan }: DoctorContext): FoundHook[] {
  return hooks.filter(({ origin }) => 'plan' in origin && origin.plan === plan);
}

/** The declared hooks whose runs are in the ledger. A direct hook's runs there date from before it became direct. */
export const recordedHooks = (context: DoctorContext) => declaredHooks(context).filter(isDispatched);

/** Makes an analysis that is done once for a context or a disk, however many rules ask for it. */
export function memoised<Context extends object = DoctorContext, Facts = unknown>(
  analyse: (context: Context) => Facts,
): (context: Context) => Facts {
  const known = new WeakMap<Context, Facts>();
  return (context) => {
    if (!known.has(context)) known.set(context, analyse(context));
    return known.get(context) as Facts;
  };
}
