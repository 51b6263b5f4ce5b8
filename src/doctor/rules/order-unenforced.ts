import { CLIENTS } from '../../clients/index.js';
import type { Scope } from '../../model/plan.js';
import { displayPath } from '../../support/paths.js';
import { overlap, shareChain } from '../analysis/overlap.js';
import { declaredHooks } from '../context.js';
import { about, type FoundHook, stepOf } from '../hooks.js';
import { defineRule } from '../rule.js';

function remedy({ origin, inPlugin, scope: kind }: FoundHook, scope: Scope): { where: string; fix: string } {
  if ('source' in origin) {
    const where = `in ${displayPath(origin.source.path, scope.root)}`;
    if (inPlugin)
      return {
        where,
        fix: 'If it needs what the cleanup removes, declare it in the baseline and turn the plugin off.',
      };
    if (kind === scope.kind)
      return { where, fix: 'Move it into the baseline: `hookctl diff` lists it, and `hookctl promote` takes it.' };
    return { where, fix: 'If it needs what the cleanup removes, move it into this baseline.' };
  }
  if (kind !== scope.kind)
    return {
      where: `of the ${kind} baseline`,
      fix: 'Order holds within one baseline, so declare both in the same one.',
    };
  return { where: 'standalone', fix: 'Remove "standalone", so that it joins the chain.' };
}

export const orderUnenforced = defineRule({
  id: 'order-unenforced',
  description: 'The client runs another hook beside a cleanup hook',
  check(context) {
    const cleanups = declaredHooks(context).filter((hook) => stepOf(hook)?.cleanup);
    return context.hooks.flatMap((hook) => {
      const cleanup = cleanups.find((each) => !shareChain(each, hook) && overlap(each, hook));
      if (!cleanup) return [];
      const { where, fix } = remedy(hook, context.scope);
      return {
        // A prompt hook reads no files, so a cleanup can take nothing from it.
        severity: hook.fields.type === 'prompt' ? 'info' : 'warning',
        message: `${hook.name} (${where}) is started by ${CLIENTS[hook.client].title} beside the ${hook.event} chain, so it may still be running after the cleanup hook "${cleanup.id}".`,
        fix,
        ...about(hook),
      };
    });
  },
});
