import { CLIENTS } from '../../clients/index.js';
import { displayPath } from '../../support/paths.js';
import { overlap, shareChain } from '../analysis/overlap.js';
import { type DoctorContext, declaredHooks } from '../context.js';
import type { Finding } from '../finding.js';
import { about, type FoundHook, stepOf } from '../hooks.js';

function remedy(rival: FoundHook, { scope }: DoctorContext): { where: string; fix: string } {
  if ('source' in rival.origin) {
    const where = `in ${displayPath(rival.origin.source.path, scope.root)}`;
    if (rival.inPlugin)
      return {
        where,
        fix: 'If it needs what the cleanup removes, declare it in the baseline and turn the plugin off.',
      };
    if (rival.scope === scope.kind)
      return { where, fix: 'Move it into the baseline: `hookctl diff` lists it, and `hookctl promote` takes it.' };
    return { where, fix: 'If it needs what the cleanup removes, move it into this baseline.' };
  }
  if (rival.scope !== scope.kind)
    return {
      where: `of the ${rival.scope} baseline`,
      fix: 'Order holds within one baseline, so declare both in the same one.',
    };
  return { where: 'standalone', fix: 'Remove "standalone", so that it joins the chain.' };
}

/** Hooks that the client starts beside a chain, so that the chain's cleanup hook may not be last. */
export function unenforcedOrder(context: DoctorContext): Finding[] {
  const cleanups = declaredHooks(context).filter((hook) => stepOf(hook)?.cleanup);
  return context.hooks.flatMap((rival): Finding[] => {
    const cleanup = cleanups.find((hook) => !shareChain(hook, rival) && overlap(hook, rival));
    if (!cleanup) return [];
    const { where, fix } = remedy(rival, context);
    return [
      {
        id: 'order-unenforced',
        // A prompt hook reads no files, so a cleanup can take nothing from it.
        severity: rival.fields.type === 'prompt' ? 'info' : 'warning',
        message: `${rival.name} (${where}) is started by ${CLIENTS[rival.client].title} beside the ${rival.event} chain, so it may still be running after the cleanup hook "${cleanup.id}".`,
        fix,
        ...about(rival),
      },
    ];
  });
}
