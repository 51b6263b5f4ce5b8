import { isNamedBy, type PluginRule } from '../../model/plugins.js';
import type { Plan } from '../../plan/compile.js';
import { type DoctorContext, memoised } from '../context.js';
import { wasTurnedOff } from '../module-state.js';
import { clientSetups } from './client-setups.js';

/** The plugins that load in this scope. For the user's, also those that only some projects enable. */
export const installedPlugins = memoised((context): string[] => {
  const { scope, files, disk } = context;
  const loaded = files.flatMap(({ plugin }) => (plugin && disk.stat(plugin.root) ? plugin.name : []));
  const elsewhere = clientSetups(context).flatMap(({ diagnostics, setup }) =>
    scope.kind === 'user' ? (diagnostics.projectPlugins?.(setup) ?? []) : [],
  );
  return [...new Set([...loaded, ...elsewhere])];
});

/** One that was named on the client's command line is known only by the module having met it. */
export function isInstalled(context: DoctorContext, plan: Plan, rule: PluginRule): boolean {
  return installedPlugins(context).some((id) => isNamedBy(id, rule)) || wasTurnedOff(context, plan, rule);
}
