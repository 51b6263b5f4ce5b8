// Whether a baseline's hooks module does its work: running cleanup last, and turning plugins' hooks off.

import { CLIENTS, DIAGNOSTICS } from '../clients/index.js';
import { RUNTIMES } from '../clients/runtimes.js';
import type { PolicyBlock } from '../clients/types/diagnostics.js';
import type { Explanation } from '../clients/types/protocol.js';
import type { ClientId } from '../model/clients.js';
import { isNamedBy, type PluginRule, turnsOff } from '../model/plugins.js';
import { LAUNCH_VARIABLE } from '../model/run-marks.js';
import type { Plan } from '../plan/compile.js';
import { type ModuleRecord, moduleRecordFile } from '../store/module-record.js';
import { commandFor } from '../store/scope.js';
import { pluginAtLaunches } from '../store/start-marks.js';
import { variable } from '../support/environment.js';
import { stampOf, statOf } from '../support/files.js';
import { displayPath } from '../support/paths.js';
import type { FoundHook } from './hooks.js';
import { policyBlock, type Survey } from './policy.js';

export interface ModuleObstacle extends PolicyBlock {
  /** The obstacle applied in the latest session, and has been fixed since. */
  isPast?: true;
}

/** Whether the next launch will have the module. */
export const isClear = (obstacle: ModuleObstacle | undefined) => !obstacle || Boolean(obstacle.isPast);

const isOlder = (version: string, than: string) => version.localeCompare(than, 'en', { numeric: true }) < 0;

function recordOf({ disk }: Survey, { scope }: Plan): ModuleRecord | undefined {
  const file = moduleRecordFile(scope);
  disk.watched.add(file.path);
  return file.peek();
}

const wasLoaded = (record: ModuleRecord | undefined) => Boolean(record?.ran || record?.isOnlyLoaded);

function inSettings(survey: Survey, { scope }: Plan, client: ClientId, ran: boolean): Explanation | undefined {
  const { disk, files } = survey;
  const policy = ran ? undefined : policyBlock(survey, scope, client, 'repair-plugin');
  if (policy)
    return {
      why: `the repair plugin, which holds hookctl's hooks module, does not load: ${policy.why}`,
      fix: policy.fix,
    };
  const sources = files.filter((file) => file.client === client);
  const obstacle = DIAGNOSTICS[client].repairPluginObstacle?.({ scope, reader: disk, sources });
  if (obstacle?.kind === 'disabled')
    return {
      why: `"${obstacle.plugin}", which holds hookctl's hooks module, is turned off`,
      fix: `Remove it from "${obstacle.list}" in ${displayPath(obstacle.file)}.`,
    };
  if (!obstacle || ran) return undefined;
  return {
    why: "the folder is not trusted, so hookctl's hooks module does not load",
    fix: `Start ${CLIENTS[client].program} once in ${obstacle.folder} and accept its trust dialog.`,
  };
}

/**
 * What keeps a baseline's module from working. Undefined when nothing is known to. Cleanup needs it to get events, and
 * `off` only needs it to load.
 */
export function moduleObstacle(
  survey: Survey,
  plan: Plan,
  client: ClientId,
  need: 'module' | 'module-events' = 'module-events',
): ModuleObstacle | undefined {
  const { title } = CLIENTS[client];
  const module = RUNTIMES[client].wrappers.hooksModule;
  const apply = `\`${commandFor(plan.scope, 'apply')}\``;
  if (!module)
    return { why: `${title} lets no hook wait for the others`, fix: 'If the order does not matter here, ignore this.' };
  if (plan.scope.kind === 'project' && survey.atSessionStart && variable(LAUNCH_VARIABLE))
    return {
      why: "a project's hooks module does not load in a launch from a subfolder",
      fix: `Start ${title} in ${plan.scope.root}.`,
    };

  const record = recordOf(survey, plan);
  const blocked = inSettings(survey, plan, client, wasLoaded(record));
  if (blocked) return blocked;
  const path = module.file(plan.scope);
  const desired = plan.files.find((file) => file.path === path);
  if (desired?.kind === 'own' && survey.disk.text(path)?.replaceAll('\r\n', '\n') !== desired.text)
    return { why: `the hooks module ${displayPath(path)} is missing or damaged`, fix: `Run ${apply}.` };
  if (!record || (need === 'module' ? wasLoaded(record) : record.ran)) return undefined;

  const { clientVersion, wanted, stamp } = record;
  const update = `Update ${title} to ${module.firstVersion} or later.`;
  if (clientVersion && isOlder(clientVersion, module.firstVersion))
    return { why: `${title} ${clientVersion} ignores hookctl's hooks module`, fix: update };
  if (stamp === stampOf(path))
    return (
      policyBlock(survey, plan.scope, client, need) ?? {
        why: `${title} did not run hookctl's hooks module in the latest session`,
        fix: `${clientVersion ? '' : `${update} `}To see why a module is skipped, start it with --debug.`,
      }
    );
  const why = `hookctl's hooks module was missing or damaged when the latest session started`;
  return wanted || survey.atSessionStart
    ? { why, fix: 'It is in place now, from the next launch on.', isPast: true }
    : undefined;
}

/** The files of a plugin that a baseline names. */
export const filesOfPlugin = ({ files }: Survey, rule: PluginRule) =>
  files.filter(({ plugin, component }) => plugin && !component && isNamedBy(plugin.name, rule));

/** Whether the module turned the plugin's hooks off in the latest session. */
export const wasTurnedOff = (survey: Survey, plan: Plan, rule: PluginRule) =>
  Boolean(recordOf(survey, plan)?.off.some((id) => isNamedBy(id, rule)));

/** Why `off` does not take effect on a plugin that is installed. */
export function offObstacle(survey: Survey, plan: Plan, rule: PluginRule): ModuleObstacle | undefined {
  const files = filesOfPlugin(survey, rule);
  const obstacle = files[0] && moduleObstacle(survey, plan, files[0].client, 'module');
  const hasModule = files.some(({ value }) => value?.modules);
  // Under a policy the module reports only when a plugin loads, so a missing report counts only if this plugin should
  // have loaded.
  const installedAt = () => Math.max(...files.map(({ path }) => statOf(path)?.ctimeMs ?? 0));
  const wasDue = () => !hasModule && pluginAtLaunches(plan.scope, installedAt()).length > 0;
  if (obstacle && (!obstacle.isInferred || wasDue())) return obstacle;
  if (wasTurnedOff(survey, plan, rule)) return undefined;
  if (!hasModule && !(survey.atSessionStart && wasLoaded(recordOf(survey, plan)))) return undefined;
  return {
    why: `the client loads it before hookctl's hooks module${hasModule ? ', as it does most plugins with a module of their own' : ''}`,
    fix: 'To stop its hooks, disable the whole plugin.',
  };
}

/** Whether a baseline keeps this hook of a plugin from firing. */
export function isTurnedOff(survey: Survey, plans: readonly Plan[], { origin, event }: FoundHook): boolean {
  if (!('source' in origin)) return false;
  return plans.some((plan) =>
    plan.plugins.some(
      (rule) =>
        turnsOff(rule, event) &&
        filesOfPlugin(survey, rule).includes(origin.source) &&
        isClear(offObstacle(survey, plan, rule)),
    ),
  );
}
