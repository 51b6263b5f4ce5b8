import type { EventName } from '../../model/events.js';
import { bareName, type PluginRule } from '../../model/plugins.js';
import type { Plan } from '../../plan/compile.js';
import { formatPlace } from '../../support/errors.js';
import { nearest } from '../../support/suggest.js';
import { installedPlugins, isInstalled, whyNoHook } from '../analysis/plugins.js';
import { defineRule, type RuleContext, type RuleFinding } from '../rule.js';

function notInstalled({ name, expect }: PluginRule, plan: Plan, context: RuleContext): RuleFinding {
  const installed = installedPlugins(context);
  const meant =
    installed.find((id) => bareName(id) === bareName(name)) ?? nearest(bareName(name), installed.map(bareName));
  const cost = expect.length > 0 ? 'its hooks do not run' : 'the baseline cannot turn its hooks off';
  return {
    severity: 'warning',
    message: `The plugin "${name}" is not installed, or not enabled, so ${cost}.`,
    fix: meant ? `Did you mean "${meant}"?` : 'Install and enable it, or take it out of "plugins".',
    ...plan.baseline.locate(['plugins', name]),
  };
}

function lackingHooks(rule: PluginRule, plan: Plan, context: RuleContext): RuleFinding[] {
  const { name, off, expect } = rule;
  const check = (key: 'off' | 'expect', event: EventName): RuleFinding[] => {
    const { silencer, events } = whyNoHook(context, rule, event) ?? {};
    if (!events || (silencer && key === 'off')) return [];
    const place = { severity: 'warning' as const, ...plan.baseline.locate(['plugins', name, key]) };
    if (silencer)
      return [
        {
          message: `The ${silencer.scope.kind} baseline turns the ${event} hooks of the plugin "${name}" off, so what "expect" names cannot appear.`,
          fix: `Remove this "expect", or the "off" under ${formatPlace(silencer.baseline.locate(['plugins']))}.`,
          ...place,
        },
      ];
    const cost = key === 'off' ? '"off" stops nothing there' : 'nothing writes what "expect" names';
    return [
      {
        message: `The plugin "${name}" has no ${event} hook, so ${cost}.`,
        fix:
          events.length > 0 ? `Its hooks are on ${events.join(', ')}.` : 'It has no hooks. Take it out of "plugins".',
        ...place,
      },
    ];
  };
  return [
    ...(off === 'all' ? [] : off).flatMap((event) => check('off', event)),
    ...expect.flatMap(({ on }) => check('expect', on)),
  ];
}

export const pluginMissing = defineRule({
  id: 'plugin-missing',
  // A plugin that the baseline names is not installed or not enabled, or none of its hooks fires on the event that is
  // named.
  description: 'A plugin that the baseline names is not installed, or lacks the hook that it names',
  check(context) {
    const { plan } = context;
    if (!plan) return [];
    return plan.plugins.flatMap((rule) =>
      isInstalled(context, plan, rule) ? lackingHooks(rule, plan, context) : notInstalled(rule, plan, context),
    );
  },
});
