import { type PluginRule, turnsOff } from '../../model/plugins.js';
import type { Plan } from '../../plan/compile.js';
import { isInstalled } from '../analysis/plugins.js';
import { filesOfPlugin, offObstacle } from '../module-state.js';
import { hooksBlocked } from '../policy.js';
import { defineRule, type RuleContext, type RuleFinding } from '../rule.js';

function stillOn(rule: PluginRule, plan: Plan, context: RuleContext): RuleFinding[] {
  const { name } = rule;
  if (filesOfPlugin(context, rule).some(({ client }) => hooksBlocked(context, client))) return [];
  const obstacle = offObstacle(context, plan, rule);
  if (obstacle)
    return [
      {
        severity: obstacle.isPast && !context.atSessionStart ? 'info' : 'warning',
        message: `The hooks of the plugin "${name}" are not off, because ${obstacle.why}.`,
        fix: obstacle.fix,
      },
    ];
  const inSkill = context.hooks.find(
    ({ origin, event }) =>
      'source' in origin &&
      origin.source.component &&
      filesOfPlugin(context, rule).some(({ plugin }) => plugin?.root === origin.source.plugin?.root) &&
      turnsOff(rule, event),
  );
  const hasModule = filesOfPlugin(context, rule).some(({ value }) => value?.modules);
  const kept = [hasModule && 'its own hooks module', inSkill && `the skill ${inSkill.component?.name}`].filter(Boolean);
  if (kept.length === 0) return [];
  return [
    {
      severity: 'info',
      message: `"off" does not reach the hooks that the plugin "${name}" has in ${kept.join(' and ')}.`,
      fix: 'To stop those too, disable the whole plugin.',
    },
  ];
}

export const pluginNotOff = defineRule({
  id: 'plugin-not-off',
  // The baseline turns a plugin's hooks [off](hooks.md#plugins), and that cannot take effect. The message says why.
  description: "The baseline turns a plugin's hooks off, and that cannot take effect",
  check(context) {
    const { plan } = context;
    if (!plan) return [];
    return plan.plugins
      .filter((rule) => turnsOff(rule) && isInstalled(context, plan, rule))
      .flatMap((rule) =>
        stillOn(rule, plan, context).map((finding) => ({
          ...finding,
          ...plan.baseline.locate(['plugins', rule.name, 'off']),
        })),
      );
  },
});
