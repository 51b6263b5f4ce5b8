import { DIAGNOSTICS } from '../../clients/index.js';
import { CLIENT_IDS } from '../../model/clients.js';
import { formatDotted } from '../../support/dotted.js';
import { sameValue, valueAt } from '../../support/json.js';
import type { DoctorContext } from '../context.js';
import type { Finding } from '../finding.js';
import { about } from '../hooks.js';

/** What only each client's own rules can tell: trust, switches, and fields that do nothing. */
export function clientFindings({ scope, disk, files, plan, hooks }: DoctorContext): Finding[] {
  const general = CLIENT_IDS.flatMap((client) => {
    const chains = plan?.chains[client];
    const pins = (plan?.files ?? []).flatMap((file) =>
      file.kind === 'data' && file.client === client ? file.pins : [],
    );
    const sources = files.filter((file) => file.client === client);
    return DIAGNOSTICS[client].findings({ scope, reader: disk, sources, governed: chains && { chains, pins } });
  });
  const perHook = hooks.flatMap((hook) =>
    (DIAGNOSTICS[hook.client].handlerFlaws?.(hook) ?? []).map(({ key, problem, ...flaw }) => ({
      ...flaw,
      message: `${hook.name} ${problem}`,
      ...about(hook, key),
    })),
  );
  return [...general, ...perHook];
}

/** A project's settings outrank the user's, and the user's baseline may not touch them. */
export function outrankedPins({ scope, plans, files }: DoctorContext): Finding[] {
  const pinned = plans.filter((plan) => plan.scope.kind !== scope.kind).flatMap((plan) => plan.files);
  return pinned.flatMap((desired) =>
    (desired.kind === 'data' ? desired.pins : []).flatMap(({ path, value }): Finding[] => {
      const winner = files.findLast(
        (file) =>
          file.client === desired.client &&
          file.scope === 'project' &&
          !file.plugin &&
          valueAt(file.value, path) !== undefined,
      );
      const actual = valueAt(winner?.value, path);
      // Lists and maps add up across scopes.
      if (!winner || sameValue(actual, value) || (typeof actual === 'object' && value !== null)) return [];
      return [
        {
          id: 'pin-overridden',
          severity: 'warning',
          message: `The user baseline pins "${formatDotted(path)}", but this project sets it too, and its value wins here.`,
          fix: 'Remove it from the project, or accept that with doctor.ignore.',
          file: winner.path,
          line: winner.line(path),
        },
      ];
    }),
  );
}
