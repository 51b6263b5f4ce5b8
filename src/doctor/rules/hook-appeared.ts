import { displayPath } from '../../support/paths.js';
import { brief } from '../brief.js';
import { about, sourceFileOf } from '../hooks.js';
import { ageOf } from '../records/entry-ages.js';
import { dayOf } from '../records/wording.js';
import { defineRule } from '../rule.js';

const NEWS_MS = 7 * 86_400_000;

export const hookAppeared = defineRule({
  id: 'hook-appeared',
  // A hook outside the baseline has [appeared or changed](drift.md#other-tools-hooks) in the last seven days. It is a
  // note.
  description: 'A hook outside the baseline has appeared or changed lately',
  onThisMachine: true,
  check: (context) =>
    (context.plans.length > 0 ? context.hooks : []).flatMap((hook) => {
      if (!sourceFileOf(hook) || hook.inPlugin || hook.component) return [];
      const { since, change, isSuccessor } = ageOf(hook, context);
      if (!change || Date.now() - since > NEWS_MS) return [];
      const { command, url, prompt, type } = hook.fields;
      const what = change === 'edited' || isSuccessor ? 'changed' : 'appeared';
      return {
        severity: 'info',
        message: `The ${hook.event} hook "${hook.id}" ${what} in ${displayPath(hook.entryFile)} on ${dayOf(since)}, outside the baseline. It runs: ${brief(String(command ?? url ?? prompt ?? type), 100)}`,
        fix: 'If you did not expect it, take it out of that file.',
        lastSeen: since,
        isNews: true,
        ...about(hook),
      };
    }),
});
