import type { EventName } from './events.js';
import type { Expectation } from './plan.js';

/** Evidence for a plugin's hook. hookctl does not run that hook, so it counts the event's occurrences. */
export type PluginExpectation = Expectation & { on: EventName; match?: string };

/** What a baseline says of one plugin. */
export interface PluginRule {
  /** The plugin's name as the baseline writes it, with or without `@marketplace`. */
  name: string;
  /** The events on which the plugin's hooks are turned off. */
  off: EventName[] | 'all';
  expect: PluginExpectation[];
}

/** A plugin's name without its `@marketplace`. */
export const bareName = (plugin: string) => plugin.split('@')[0] ?? plugin;

/** How rows and the ledger name a plugin. */
export const pluginSource = (plugin: string) => `plugin:${bareName(plugin)}`;

/** An `id` without a marketplace is that of a plugin in a skills folder. */
export const isNamedBy = (id: string, { name }: PluginRule) => [id, bareName(id), `${id}@skills-dir`].includes(name);

export const turnsOff = ({ off }: PluginRule, event?: EventName) =>
  off === 'all' || (event ? off.includes(event) : off.length > 0);

export function pluginExpectations(rules: readonly PluginRule[]): { hook: string; expectation: PluginExpectation }[] {
  return rules.flatMap(({ name, expect }) => expect.map((expectation) => ({ hook: pluginSource(name), expectation })));
}
