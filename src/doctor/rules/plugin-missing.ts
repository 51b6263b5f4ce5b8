import { bareName } from '../../model/plugins.js';
import { nearest } from '../../support/suggest.js';
import { installedPlugins, isInstalled } from '../analysis/plugins.js';
import { defineRule } from '../rule.js';

export const pluginMissing = defineRule({
  id: 'plugin-missing',
  description: 'A plugin that the baseline names is not installed',
  check(context) {
    const { plan } = context;
    if (!plan) return [];
    return plan.plugins
      .filter((rule) => !isInstalled(context, plan, rule))
      .map(({ name, expect }) => {
        const installed = installedPlugins(context);
        const meant =
          installed.find((id) => bareName(id) === bareName(name)) ?? nearest(bareName(name), installed.map(bareName));
        const cost = expect.length > 0 ? 'its hooks do not run' : 'the baseline has no hooks of its to turn off';
        return {
          severity: 'warning',
          message: `The plugin "${name}" is not installed, or not enabled, so ${cost}.`,
          fix: meant ? `Did you mean "${meant}"?` : 'Install and enable it, or take it out of "plugins".',
          ...plan.baseline.locate(['plugins', name]),
        };
      });
  },
});
