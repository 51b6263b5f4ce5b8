import { CLIENTS } from '../../clients/index.js';
import { lastSteps } from '../../model/plan.js';
import { userScope } from '../../store/scope.js';
import { groupBy } from '../../support/json.js';
import { displayPath } from '../../support/paths.js';
import { someOf } from '../../support/text.js';
import { overlap, shareChain } from '../analysis/overlap.js';
import { hookctl } from '../commands.js';
import { about, type FoundHook, stepOf } from '../hooks.js';
import { type ModuleObstacle, moduleObstacle } from '../module-state.js';
import { hooksBlocked } from '../policy.js';
import { defineRule, type RuleContext } from '../rule.js';

const isCleanup = (hook: FoundHook) => stepOf(hook)?.cleanup;

function whereIs({ origin, scope }: FoundHook, cleanup: FoundHook, root: string): string {
  if ('source' in origin) return `in ${displayPath(origin.source.path, root)}`;
  return scope === cleanup.scope ? 'standalone' : `of the ${scope} baseline`;
}

/** How to get a hook into the cleanup's own chain, where order holds without a module. */
function wayIntoChain(
  { origin, inPlugin, component, scope }: FoundHook,
  cleanup: FoundHook,
  context: RuleContext,
): string {
  if (inPlugin || component) return '';
  if (scope !== cleanup.scope) return ' Or declare both in one baseline.';
  if ('step' in origin) return ' Or remove "standalone", so that it joins the chain.';
  const diff = hookctl(scope === 'user' ? userScope() : context.scope, 'diff');
  return ` Or move it into the baseline: ${diff} shows the key to promote.`;
}

/** Why a cleanup hook does not wait for a hook outside its chain. Undefined when it does. */
function whyNotLast(cleanup: FoundHook, { fields }: FoundHook, context: RuleContext): ModuleObstacle | undefined {
  const { origin, client, event } = cleanup;
  if (fields.async || fields.asyncRewake)
    return { why: 'nothing waits for an "async" hook', fix: 'If it needs what the cleanup removes, take "async" off.' };
  if (!('plan' in origin)) return undefined;
  const { plan } = origin;
  if (lastSteps(event, plan.chains[client] ?? {}).length > 0)
    return context.layer ? undefined : moduleObstacle(context, plan, client);
  return { why: 'a cleanup hook that fails closed must run within its chain', fix: 'Remove its "onFailure: block".' };
}

/**
 * The user's cleanup follows the project's hooks. An order among the user's own hooks is reported in the user's scope.
 */
function shouldFollow(cleanup: FoundHook, hook: FoundHook, { scope }: RuleContext): boolean {
  if (cleanup.scope === 'project' && hook.scope === 'user' && isCleanup(hook)) return false;
  return [cleanup.scope, hook.scope].includes(scope.kind) && !shareChain(cleanup, hook) && overlap(cleanup, hook);
}

function summaryOf(races: readonly { cleanup: FoundHook }[], why: string): string {
  const ids = [...new Set(races.map(({ cleanup }) => `"${cleanup.id}"`))];
  const events = [...new Set(races.map(({ cleanup }) => cleanup.event))];
  const subject = ids.length > 1 ? `hooks ${someOf(ids, 3)} are` : `hook ${ids.join()} is`;
  return `The cleanup ${subject} not last on ${someOf(events, 3)}, because ${why}.`;
}

export const orderUnenforced = defineRule({
  id: 'order-unenforced',
  // A cleanup hook does not wait for a hook outside its chain. The message says [why](hooks.md#cleanup-runs-last).
  description: 'A cleanup hook does not wait for another hook',
  check(context) {
    const cleanups = context.hooks.filter((hook) => isCleanup(hook) && !hooksBlocked(context, hook.client));
    const races = context.hooks.flatMap((hook) =>
      cleanups
        .filter((cleanup) => shouldFollow(cleanup, hook, context))
        .flatMap((cleanup) => {
          const obstacle = whyNotLast(cleanup, hook, context);
          return obstacle ? { hook, cleanup, ...obstacle } : [];
        })
        .slice(0, 1),
    );
    const byCause = groupBy(races, ({ why }) => why);
    return races.map(({ hook, cleanup, why, fix, isPast }) => {
      // A prompt hook reads no files, so a cleanup can take nothing from it.
      const isHarmless = hook.fields.type === 'prompt' || (isPast && !context.atSessionStart);
      const isOwnCause = isPast || hook.fields.async || hook.fields.asyncRewake;
      return {
        severity: isHarmless ? 'info' : 'warning',
        message: `The cleanup hook "${cleanup.id}" is not last on ${hook.event}, because ${why}. ${hook.name} (${whereIs(hook, cleanup, context.scope.root)}) is started by ${CLIENTS[hook.client].title} beside the chain, and may still be running after it.`,
        summary: summaryOf(byCause.get(why) ?? [], why),
        fix: fix + (isOwnCause ? '' : wayIntoChain(hook, cleanup, context)),
        cause: { key: why, spansFiles: true },
        isConditional: true,
        ...about(hook),
      };
    });
  },
});
