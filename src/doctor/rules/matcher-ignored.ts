import { rulesOf } from '../../model/events.js';
import { narrowingMatcher } from '../analysis/matchers.js';
import { about } from '../hooks.js';
import { defineRule } from '../rule.js';

export const matcherIgnored = defineRule({
  id: 'matcher-ignored',
  // The event has no matchers, so the hook runs every time.
  description: 'A matcher is on an event that has none',
  check: ({ hooks }) =>
    hooks.flatMap((hook) => {
      const { event } = hook;
      const { matchField, unmerged } = rulesOf(event);
      const matcher = narrowingMatcher(hook);
      if (!matcher || matchField || (unmerged && event !== 'MessageDisplay')) return [];
      // Such a matcher asks for every call, and gets that.
      const isForAll = /^(all|any|always|\*+)$/i.test(matcher) || matcher.toLowerCase() === event.toLowerCase();
      return {
        severity: isForAll ? 'info' : 'warning',
        message: `${hook.name} has the matcher "${matcher}", but ${event} ignores matchers, so the hook runs every time.`,
        fix: 'Remove the matcher, and test the input in the script.',
        cause: { key: event },
        ...about(hook, 'matcher'),
      };
    }),
});
