import { findBaseline } from '../../../baseline/find.js';
import { RECORDING_CLIENTS } from '../../../clients/hook-records.js';
import { isCurrentProfile } from '../../../clients/profiles.js';
import { surroundingSession } from '../../../clients/runtimes.js';
import { allHooks, planStatuses } from '../../../doctor/all-hooks.js';
import { readContext } from '../../../doctor/context.js';
import type { Scope } from '../../../model/plan.js';
import { loadPlan } from '../../../plan/compile.js';
import { sessionsOf } from '../../../records/tallies.js';
import { chooseSession } from '../../../session/open-session.js';
import { commandFor } from '../../../store/scope.js';
import { listSessions, readSession } from '../../../store/sessions.js';
import { oneLine } from '../../../support/text.js';
import { EXIT, paint, print, printJson, say } from '../../output.js';
import { sayProfiles } from '../../profiles.js';
import { READING_RECORDS, withProgress } from '../../progress.js';
import { scopeFor } from '../../scope.js';
import { oneSession } from '../../session-id.js';
import type { ListOptions } from './command.js';
import { layerHooks } from './layer.js';
import { printTable } from './table.js';

/** Undefined stands for the session that was active last. */
function sessionFor(scope: Scope, named: string | undefined): string | undefined {
  const surrounding = surroundingSession();
  if (!named) return surrounding && readSession(scope, surrounding)?.id;
  const sessions = [...listSessions(scope), ...sessionsOf(RECORDING_CLIENTS, scope)];
  return oneSession(scope, named, sessions) ?? chooseSession(scope, named).id;
}

async function listAll(scope: Scope, session: string | undefined, json: boolean | undefined): Promise<number> {
  const {
    hooks: firing,
    turnedOff,
    problems,
    notes,
  } = await withProgress(READING_RECORDS, (onProgress) => allHooks(scope, { session, onProgress, published: true }));
  const hooks = [...firing, ...(await layerHooks(scope, firing))];
  if (json) printJson({ hooks, turnedOff });
  else if (hooks.length > 0) await printTable(hooks, { withSources: true });
  else if (problems.length + notes.length === 0) say('No hook fires here.');
  const off = new Set(turnedOff.map(({ source, event }) => oneLine(`${source} on ${event}`)));
  if (!json && off.size > 0) print(paint('dim', `Turned off: ${[...off].join(', ')}`));
  notes.forEach(say);
  for (const problem of problems) say(`These hooks are not listed: ${problem}`);
  return problems.length > 0 ? EXIT.couldNotRun : EXIT.fine;
}

async function listBaseline(scope: Scope, session: string | undefined, json: boolean | undefined): Promise<number> {
  const plan = loadPlan(scope);
  const { declared, others } = await withProgress(READING_RECORDS, async (onProgress) => {
    const context = await readContext(scope, plan, { onProgress });
    const own = context.hooks.filter(({ origin }) => 'plan' in origin && origin.plan === plan);
    return { declared: await planStatuses(context, plan, session), others: context.hooks.length - own.length };
  });
  const hooks = [...declared, ...(await layerHooks(scope, declared))];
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
  if (hooks.length > 0) await printTable(hooks, { withSources: hooks.length > declared.length });
  else if (disabled.length === 0) {
    say(`The baseline has no hooks. Add one with \`${commandFor(scope, 'add NAME --on EVENT')}\`.`);
    if (others > 0) return listAll(scope, session, json);
  }
  if (plan.plugins.length > 0) print(paint('dim', 'For the hooks of plugins, and their evidence, add --all.'));
  if (disabled.length > 0) print(paint('dim', `Disabled: ${disabled.join(', ')}`));
  return EXIT.fine;
}

export async function runList({ json, session, all, ...options }: ListOptions): Promise<number> {
  const scope = await scopeFor(options);
  return (all || !findBaseline(scope) ? listAll : listBaseline)(scope, sessionFor(scope, session), json);
}
