// Some clients read only the settings of the folder that they are started in, so a launch from a subfolder of a project
// loses its hooks. A baseline can bring them back. Otherwise the user is told.

import { existsSync, readFileSync } from 'node:fs';
import { currentChains } from '../../clients/profiles.js';
import { byEvent } from '../../model/events.js';
import type { Scope } from '../../model/plan.js';
import { turnsOff } from '../../model/plugins.js';
import { mergeVerdicts } from '../../model/verdict.js';
import { readPlan } from '../../store/plan.js';
import { enclosingProject, projectScope } from '../../store/scope.js';
import { isFirstTime } from '../../store/sessions.js';
import { isFile } from '../../support/files.js';
import { isObject, tryParseJson } from '../../support/json.js';
import { join } from '../../support/path.js';
import { isLinkedWorktree, isRepositoryTop, mainCheckout } from '../../support/repository.js';
import { printable } from '../../support/text.js';
import { eventRendezvous, type HookCall, isSessionStart, showsMessages } from '../hook-call.js';
import { readOwnPlan } from '../own-plan.js';
import { composeReply } from '../reply.js';
import type { ChainWrapper, EntryWrapper } from '../work.js';

/** A linked work tree gets the entries of its main checkout, and counts as applied when that is. */
async function wantsSubfolders(scope: Scope): Promise<boolean> {
  const plan = (await readOwnPlan(scope)) ?? readPlan(projectScope(mainCheckout(scope.root)));
  return plan?.subfolders ?? false;
}

function hooksAreOff({ runtime }: HookCall, project: Scope): string {
  const plan = readPlan(project);
  const apply = `run \`hookctl apply\` ${isLinkedWorktree(project.root) ? `in the main checkout, ${mainCheckout(project.root)}` : 'there'}`;
  const way = plan && !plan.subfolders ? 'set "subfolders: true" under "clients.claude"' : apply;
  const other = runtime.subfolders && isRepositoryTop(project.root) ? `, or ${way}` : '';
  return printable(
    `hookctl: this session was started in a subfolder of ${project.root}, so that project's hooks, gates and settings are off. Start it there or with \`hookctl run\`${other}.`,
  );
}

/** Runs nothing for a call from a subfolder that the project's baseline does not ask for, as when it was never applied. */
export const unlessUnwanted: EntryWrapper = async (entry, next) => {
  const { call, flag } = entry;
  if (!call.launchFolder || (await wantsSubfolders(call.scope))) return next(entry);
  const tells = !flag && showsMessages(call) && isFirstTime(call.sessionDir, 'subfolder');
  return tells ? { stdout: composeReply(call, [{ messages: [hooksAreOff(call, call.scope)] }]) } : {};
};

/** What does not hold in a launch from a subfolder, although the chains run. */
function whatIsLost({ scope, client, runtime }: HookCall): string[] {
  const file = runtime.subfolders?.settingsFile(scope.root);
  const settings = file && isFile(file) ? tryParseJson(readFileSync(file, 'utf8')) : undefined;
  const keys = Object.keys(isObject(settings) ? settings : {}).filter((key) => key !== 'hooks' && key !== '$schema');
  const plan = readPlan(scope);
  const steps = byEvent(currentChains(plan?.chains, client)).flatMap(([, chain]) => chain);
  const ids = [...new Set(steps.filter(({ action }) => action.kind === 'client').map(({ id }) => `"${id}"`))];
  const lost = [
    keys.length > 0 && `its other settings (${keys.join(', ')}) do not load`,
    ids.length > 0 && `the client does not run ${ids.join(', ')}`,
    plan?.plugins.some((rule) => turnsOff(rule)) && 'the plugin hooks that it turns off are on',
  ].filter(Boolean);
  if (lost.length === 0) return [];
  return [
    printable(`hookctl: started from a subfolder, this session has the project's hooks, but ${lost.join(', and ')}.`),
  ];
}

/** The nearest project above the folder of the launch, if its hooks do not run. */
function passedOver(call: HookCall): string[] {
  const { runtime, client, project, launchFolder = project } = call;
  const above = enclosingProject(launchFolder);
  if (!above || !existsSync(join(above.root, runtime.userFolder.name))) return [];
  const chains = readPlan(above)?.chains;
  if ((chains && !chains[client]) || runtime.subfolders?.hasEntries(above.root)) return [];
  // The user's entry and a project's may both get here.
  return eventRendezvous(call, 'subfolder').lead(call.scope.kind) ? [hooksAreOff(call, above)] : [];
}

/** Tells the user at the start of a session in a subfolder what is missing there. */
export const subfolderNotices: ChainWrapper = async (work, next) => {
  const { call, recorder } = work;
  if (!call.runtime.readsLaunchFolderOnly || !isSessionStart(call)) return next(work);
  const messages = recorder.attempt(() => [...(call.launchFolder ? whatIsLost(call) : []), ...passedOver(call)]);
  return mergeVerdicts([{ messages }, await next(work)]);
};
