import { matches } from '../../model/matcher.js';
import { type HookCode, hookCodes } from '../analysis/hook-code.js';
import { about, type FoundHook, protocolOf, stepOf } from '../hooks.js';
import { defineRule } from '../rule.js';

const givesContext = ({ all }: HookCode) =>
  all.some(
    ({ prints, bare }) => bare.includes('additionalContext') || prints.some(({ stream }) => stream === 'stdout'),
  );

function restoresContext(hook: FoundHook, givers: readonly FoundHook[]): boolean {
  if (hook.event !== 'SessionStart' || !matches(hook.matcher, 'compact')) return false;
  const action = stepOf(hook)?.action;
  if (action?.kind === 'builtin') return action.name === 'inject';
  return !matches(hook.matcher, 'startup') || givers.includes(hook);
}

/** Compaction drops what was injected at start-up. Some users leave it out on purpose, so this is only a note. */
export const compactionGap = defineRule({
  id: 'compaction-gap',
  // Context is injected at start-up, and nothing restores it after compaction.
  description: 'Rules are injected at start-up, and not after compaction',
  check(context) {
    const givers = hookCodes(context)
      .filter(
        ({ hook }) =>
          !protocolOf(hook)
            .examineMatcher?.('compact', hook.event)
            .some(({ flaw }) => flaw),
      )
      .filter((hookCode) => hookCode.hook.event === 'SessionStart' && givesContext(hookCode))
      .map(({ hook }) => hook);
    const restored = context.hooks.filter((hook) => restoresContext(hook, givers)).map(({ client }) => client);
    return givers
      .filter(({ matcher, client }) => matches(matcher, 'startup') && !restored.includes(client))
      .map((hook) => ({
        severity: 'info',
        message: `${hook.name} gives the agent context at start-up, but no hook gives it again after compaction, which drops it.`,
        fix: 'Add "compact" to its matcher, or let the built-in "inject" carry the rules.',
        ...about(hook, 'matcher'),
      }));
  },
});
