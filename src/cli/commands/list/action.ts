import { isCurrentProfile } from '../../../clients/profiles.js';
import { surroundingSession } from '../../../clients/runtimes.js';
import { hookStatuses } from '../../../evidence/hook-status.js';
import type { Scope } from '../../../model/plan.js';
import { loadPlan } from '../../../plan/compile.js';
import { commandFor } from '../../../store/scope.js';
import { chooseSession, readSession } from '../../../store/sessions.js';
import { oneLine } from '../../../support/text.js';
import { EXIT, paint, print, printJson, say } from '../../output.js';
import { sayProfiles } from '../../profiles.js';
import { scopeFor } from '../../scope.js';
import { hintAtUser } from '../../user-hint.js';
import type { ListOptions } from './command.js';
import { printTable } from './table.js';

/** Undefined stands for the session that was active last. */
function sessionFor(scope: Scope, named: string | undefined): string | undefined {
  const surrounding = surroundingSession();
  return named ? chooseSession(scope, named).id : surrounding && readSession(scope, surrounding)?.id;
}

/** Needs no baseline. */
async function listAll(scope: Scope, session: string | undefined, json: boolean | undefined): Promise<number> {
  const { allHooks } = await import('../../../doctor/all-hooks.js');
  const { hooks, turnedOff, problems, notes } = await allHooks(scope, { session });
  if (json) printJson({ hooks, turnedOff });
  else if (hooks.length > 0) printTable(hooks, { withSources: true });
  else if (problems.length === 0) say('No hook fires here.');
  const off = new Set(turnedOff.map(({ source, event }) => oneLine(`${source} on ${event}`)));
  if (!json && off.size > 0) print(paint('dim', `Turned off: ${[...off].join(', ')}`));
  notes.forEach(say);
  for (const problem of problems) say(`These hooks are not listed: ${problem}`);
  return problems.length > 0 ? EXIT.couldNotRun : EXIT.fine;
}

export async function runList({ json, session, all, ...options }: ListOptions): Promise<number> {
  const scope = await scopeFor(options);
  if (all) return listAll(scope, sessionFor(scope, session), json);
  const plan = loadPlan(scope);
  const hooks = await hookStatuses(plan, sessionFor(scope, session));
  const disabled = plan.hooks.filter(({ spec }) => spec.enabled === false).map(({ id }) => id);
  if (json) {
    const profiles = plan.profiles.map((profile) => ({
      ...profile,
      name: profile.name ?? null,
      current: isCurrentProfile(profile),
    }));
    printJson({ hooks, disabled, profiles });
    return EXIT.fine;
  }
  sayProfiles(plan);
  if (hooks.length > 0) printTable(hooks);
  else if (disabled.length === 0) {
    const hint = await hintAtUser(
      scope,
      (user) => loadPlan(user).hooks.length > 0,
      "The user's baseline has some: add --user.",
    );
    say(`The baseline has no hooks. Add one with \`${commandFor(scope, 'add NAME --on EVENT')}\`.${hint}`);
  }
  if (plan.plugins.length > 0) print(paint('dim', 'For the hooks of plugins, and their evidence, add --all.'));
  if (disabled.length > 0) print(paint('dim', `Disabled: ${disabled.join(', ')}`));
  return EXIT.fine;
}
