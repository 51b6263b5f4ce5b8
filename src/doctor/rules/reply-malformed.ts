import { runKey } from '../../store/summary.js';
import { hookctl } from '../commands.js';
import { recordedHooks } from '../context.js';
import { about } from '../hooks.js';
import { defineRule } from '../rule.js';

export const replyMalformed = defineRule({
  id: 'reply-malformed',
  // The latest reply had a part that was ignored.
  description: "A part of a hook's latest reply was ignored",
  onThisMachine: true,
  check: (context) =>
    recordedHooks(context).flatMap((hook) => {
      const tally = context.evidence.summary.hooks[runKey(hook.client, hook.event, hook.id)];
      // A failure is more serious, and `hook-failing` reports it.
      if (!tally?.malformed || tally.failures) return [];
      return {
        severity: 'warning',
        message: `${hook.name} gave a ${hook.event} reply that did not take full effect: ${tally.malformed}.`,
        fix: `Fix the reply, and try it with ${hookctl(context.scope, 'test', hook.id)}.`,
        ...about(hook, 'command'),
      };
    }),
});
