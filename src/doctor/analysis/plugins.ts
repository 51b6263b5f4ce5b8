import type { EventName } from '../../model/events.js';
import { isNamedBy, type PluginRule, turnsOff } from '../../model/plugins.js';
import type { Plan } from '../../plan/compile.js';
import { type DoctorContext, memoised } from '../context.js';
import type { FoundHook } from '../hooks.js';
import { filesOfPlugin, wasTurnedOff } from '../module-state.js';
import { clientSetups } from './client-setups.js';

/** The plugins that load in this scope. For the user's, also those that only some projects enable. */
export const installedPlugins = memoised((context): string[] => {
  const { scope, files, disk } = context;
  const loaded = files.flatMap(({ plugin }) => (plugin && disk.stat(plugin.root) ? plugin.name : []));
  const elsewhere = clientSetups(context).flatMap(({ diagnostics }) =>
    scope.kind === 'user' ? (diagnostics.plugins?.installedInProjects?.(disk) ?? []) : [],
  );
  return [...new Set([...loaded, ...elsewhere])];
});

/** A plugin that was named on the client's command line is known only if the hooks module has seen it. */
export function isInstalled(context: DoctorContext, plan: Plan, rule: PluginRule): boolean {
  return installedPlugins(context).some((id) => isNamedBy(id, rule)) || wasTurnedOff(context, plan, rule);
}

const hooksOfPlugin = (hooks: readonly FoundHook[], rule: PluginRule) =>
  hooks.filter(
    ({ origin }) => 'source' in origin && origin.source.plugin && isNamedBy(origin.source.plugin.name, rule),
  );

/** Why none of an installed plugin's hooks fires on an event. Undefined when one does, or may. */
export function whyNoHook(context: DoctorContext, rule: PluginRule, event: EventName) {
  const files = filesOfPlugin(context, rule);
  const isUnknown = files.length === 0 || files.some(({ value, error }) => error || value?.modules);
  const [live, off] = [hooksOfPlugin(context.hooks, rule), hooksOfPlugin(context.turnedOff, rule)];
  if (isUnknown || live.some((hook) => hook.event === event)) return undefined;
  const silencer = context.plans.find(({ plugins }) =>
    plugins.some((other) => turnsOff(other, event) && hooksOfPlugin(off, other).some((hook) => hook.event === event)),
  );
  return { silencer, events: [...new Set([...live, ...off].map((hook) => hook.event))] };
}
