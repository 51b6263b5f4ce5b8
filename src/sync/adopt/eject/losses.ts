// What stops working at an eject, in sentences for the user.

import { CLIENTS } from '../../../clients/index.js';
import { guestsOf, RUNTIMES } from '../../../clients/runtimes.js';
import { readLiveOnce } from '../../../formats/live-file.js';
import { isMarked } from '../../../formats/read.js';
import { allSteps, batchesOf, chained } from '../../../model/plan.js';
import { turnsOff } from '../../../model/plugins.js';
import type { Plan } from '../../../plan/compile.js';
import { sharesHookFile } from '../../../plan/profiles.js';
import { hasSubfolders } from '../../../plan/subfolders.js';
import { projectScope } from '../../../store/scope.js';
import { isFile } from '../../../support/files.js';
import { join } from '../../../support/path.js';
import { displayPath } from '../../../support/paths.js';
import { linkedWorktrees } from '../../../support/repository.js';

/** Their launches from a subfolder went through this checkout's entries. */
function strandedWorktrees({ scope, baseline }: Plan): string[] {
  return (hasSubfolders(baseline) ? linkedWorktrees(scope.root) : [])
    .filter((top) => isFile(join(projectScope(top).folder, 'run')))
    .map((top) => `Nor does one from a subfolder of the worktree ${displayPath(top)}, which still uses hookctl.`);
}

/** A guest shares its host's plain entries, unless it discards the file that they are in. */
function discardedByGuests({ clients, scope }: Plan): string[] {
  return clients.flatMap((host) => {
    const { path, format } = CLIENTS[host].files(scope).hooks;
    const live = readLiveOnce(path, format);
    if (live.state !== 'sound') return [];
    return guestsOf(host, scope)
      .filter((guest) => clients.includes(guest))
      .map((guest) => CLIENTS[guest])
      .filter(
        (guest) =>
          (guest.refusesByteOrderMark && isMarked(live.bytes)) ||
          guest.faults(live.value, path).some(({ loses }) => loses === 'file'),
      )
      .map(
        ({ title }) =>
          `${title} discards ${displayPath(path)}, so it runs none of the hooks that are now there. \`hookctl doctor\` says why.`,
      );
  });
}

/** Imported hooks whose client has since left the baseline, and that no guest of that client runs. */
function leftBehind({ hooks, clients, chains }: Plan): string[] {
  const running = new Set(allSteps(chains).map(({ step }) => step.id));
  return hooks.flatMap(({ id, spec: { dialect, enabled } }) =>
    dialect && enabled !== false && !clients.includes(dialect) && !running.has(id)
      ? `"${id}" was not written back, because the baseline no longer names ${CLIENTS[dialect].title}.`
      : [],
  );
}

/** Ask once the files are written. */
export function lossesOf(plan: Plan): string[] {
  const { chains, scope, plugins, baseline, profiles } = plan;
  const steps = allSteps(chains);
  const dropped = steps.filter(({ client, event, step }) => !CLIENTS[client].plainEntry(event, step, scope));
  const untranslated = steps.filter(
    (placed) => !RUNTIMES[placed.client].speaksCanonical && !placed.step.usesDialect && !dropped.includes(placed),
  );
  const ordered = Object.values(chains).flatMap((events) =>
    Object.keys(events).filter((event) => batchesOf(chained(events[event])).length > 1),
  );
  return [
    ...new Set(
      dropped.map(
        ({ client, event, step }) =>
          `"${step.id}" needs hookctl${step.action.kind === 'builtin' ? '' : ` on ${event}`}, so ${CLIENTS[client].title} no longer runs it.`,
      ),
    ),
    ...new Set(
      untranslated.map(
        ({ client, step }) =>
          `"${step.id}" is written for Claude Code, and now gets ${CLIENTS[client].title}'s own payloads. Check that it still works.`,
      ),
    ),
    ...new Set(
      steps
        .filter(({ client, step }) => sharesHookFile(step, client, profiles, scope))
        .map(({ step }) => `"${step.id}" no longer runs: it is limited to some profiles, and others share their file.`),
    ),
    ...discardedByGuests(plan),
    ...leftBehind(plan),
    ...plugins.filter((rule) => turnsOff(rule)).map(({ name }) => `The hooks of the plugin "${name}" are on again.`),
    ...(hasSubfolders(baseline) ? ["A launch from a subfolder no longer runs the project's hooks."] : []),
    ...strandedWorktrees(plan),
    ...(ordered.length > 0
      ? [`The hooks of ${[...new Set(ordered)].join(', ')} now start together, in no order.`]
      : []),
  ];
}
