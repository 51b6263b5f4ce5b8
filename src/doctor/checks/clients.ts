import { PROBES } from '../../clients/probes.js';
import { CLIENT_IDS } from '../../model/plan.js';
import type { Finding } from '../finding.js';
import { about } from '../hooks.js';
import type { Survey } from '../survey.js';

/** What only each client's own rules can tell: trust, switches, and fields that do nothing. */
export function clientFindings({ scope, disk, files, plan, hooks }: Survey): Finding[] {
  const general = CLIENT_IDS.flatMap((client) => {
    const chains = plan?.chains[client];
    const pins = (plan?.files ?? []).flatMap((file) =>
      file.kind === 'data' && file.client === client ? file.pins : [],
    );
    const sources = files.filter((file) => file.client === client);
    return PROBES[client]?.findings({ scope, reader: disk, sources, governed: chains && { chains, pins } }) ?? [];
  });
  const perHook = hooks.flatMap((hook) =>
    (PROBES[hook.client]?.handlerFlaws?.(hook) ?? []).map(({ key, problem, ...flaw }) => ({
      ...flaw,
      message: `${hook.name} ${problem}`,
      ...about(hook, key),
    })),
  );
  return [...general, ...perHook];
}
