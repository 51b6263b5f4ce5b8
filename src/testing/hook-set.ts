import { declarationOf } from '../baseline/declaration.js';
import { type DoctorContext, declaredHooks } from '../doctor/context.js';
import { withDistinctIds } from '../doctor/hook-ids.js';
import { type FoundHook, sourceFileOf } from '../doctor/hooks.js';
import { CLIENT_IDS, type ClientId } from '../model/clients.js';
import type { Chains, Step } from '../model/plan.js';
import type { Plan } from '../plan/compile.js';
import type { LayerPlan } from '../plan/layer-plan.js';
import { isInside } from '../support/paths.js';
import { nameHook } from '../sync/naming/ids.js';
import { foundOf, foundStep } from './found-step.js';

/** The hooks that a test chooses from: a baseline's plan, hooks that were found in the clients' files, or both. */
export type HookSet = Pick<Plan, 'scope' | 'chains' | 'plugins'> & Partial<Pick<LayerPlan, 'baseline' | 'isLayer'>>;

/** These hooks as direct steps. With `plan`, they follow its steps, on the clients that it governs. */
export function hookSetOf(context: DoctorContext, hooks: readonly FoundHook[], plan?: Plan): HookSet {
  const chains: Chains = { ...plan?.chains };
  for (const hook of hooks.filter(({ client }) => !plan || plan.clients.includes(client))) {
    const { client, event } = hook;
    chains[client] = { ...chains[client], [event]: [...(chains[client]?.[event] ?? []), foundStep(hook, context)] };
  }
  return { scope: context.scope, plugins: [], ...plan, chains };
}

/** The hooks in the scope's own files that no baseline declares. A plugin whose source is there counts. */
export function ownHooks({ scope, hooks }: DoctorContext): FoundHook[] {
  return hooks.filter((hook) => {
    const file = sourceFileOf(hook);
    return file?.plugin ? isInside(scope.root, file.plugin.root) : file?.scope === scope.kind;
  });
}

/** Those hooks with the ids that they have where the user has no hooks, since a committed case must hold on every machine. */
export function committedHooks(context: DoctorContext): FoundHook[] {
  const plain = ownHooks(context).map((hook) =>
    'entry' in hook.origin ? { ...hook, id: nameHook(hook.origin.entry) } : hook,
  );
  return withDistinctIds([...declaredHooks(context), ...plain]).filter(sourceFileOf);
}

export const clientsOf = ({ chains }: HookSet): ClientId[] => CLIENT_IDS.filter((client) => chains[client]);

/** A step's source, as `list --all` names it, and the file that declares it. */
export function originOf({ scope, baseline, isLayer }: HookSet, step: Step): { source: string; file: string } {
  const hook = foundOf(step)?.hook;
  if (hook) return { source: hook.source, file: hook.place().file };
  return {
    source: isLayer ? 'layer' : scope.kind,
    file: baseline ? (declarationOf(baseline, step.id) ?? baseline).file : scope.root,
  };
}
