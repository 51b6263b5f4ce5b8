import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { execa } from 'execa';
import { findBaseline } from '../../../baseline/find.js';
import { CLIENTS } from '../../../clients/index.js';
import { profileVariables } from '../../../clients/profiles.js';
import { RUNTIMES } from '../../../clients/runtimes.js';
import { CLIENT_IDS, type ClientId } from '../../../model/clients.js';
import type { Scope } from '../../../model/plan.js';
import { loadPlan, type Plan } from '../../../plan/compile.js';
import { meanwhile } from '../../../plan/denied-tools.js';
import { ungovernedFolders } from '../../../plan/profiles.js';
import { subfolderProblem } from '../../../plan/subfolders.js';
import { handoffOf, handoffText } from '../../../session/handoff.js';
import { openSession } from '../../../session/open-session.js';
import { planInForce, readChains } from '../../../store/applied.js';
import { isEjected } from '../../../store/ejection.js';
import { HANDOFF_VARIABLE, offerHandoff, withdrawHandoff } from '../../../store/handoffs.js';
import { commandFor, userScope } from '../../../store/scope.js';
import { environment, withEnvironment } from '../../../support/environment.js';
import { describeError, isExpected, UserError, workingFolder } from '../../../support/errors.js';
import { basename, ownForm, resolve } from '../../../support/path.js';
import { displayPath } from '../../../support/paths.js';
import { repositoryOf } from '../../../support/repository.js';
import { isWindows } from '../../../support/system.js';
import { usesHookctl } from '../../../sync/adopt/eject/remains.js';
import { describeSync } from '../../../sync/apply/describe.js';
import { sync } from '../../../sync/apply/sync.js';
import { say } from '../../output.js';
import { profilesNamed } from '../../profiles.js';
import { scopeFor } from '../../scope.js';
import type { RunOptions } from './command.js';

const FORWARDED = ['SIGTERM', 'SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGUSR2'] as const;

const nameOf = (program: string) => basename(program).replace(/\.(js|exe|cmd)$/i, '');

/** A config folder with settings of its own may be another account's, so only an empty one is added as a profile. */
function planToRun(scope: Scope): Plan {
  const plan = loadPlan(scope);
  const ungoverned = ungovernedFolders(plan).filter(({ client }) => {
    const { settings, hooks } = CLIENTS[client].files(scope);
    return [settings.path, hooks.path].some(existsSync);
  });
  for (const { dir } of ungoverned)
    say(`hookctl: the user's baseline does not govern ${displayPath(dir)}. \`hookctl init --user\` adds it.`);
  return ungoverned.length > 0 || scope.kind === 'project' ? plan : loadPlan(scope, { enrols: true });
}

/** Never blocks the launch: a failure to apply is reported, and the client starts anyway. */
async function applyFirst(scope: Scope): Promise<void> {
  const file = findBaseline(scope);
  if (!file) return;
  const apply = `\`${commandFor(scope, 'apply')}\``;
  try {
    // An earlier release's eject left no mark.
    if (isEjected(scope) || (scope.kind === 'project' && readChains(scope) && !usesHookctl(scope)))
      return say(`hookctl: ${displayPath(file)} has been ejected, so it is skipped. ${apply} turns it on again.`);
    // A cloned baseline must not gain anything before the user has looked at it, or trusted the folder in the client.
    if (!readChains(scope))
      return say(
        `hookctl: ${displayPath(file)} was never applied on this machine, so it is skipped. Read it, then run ${apply}.`,
      );
    const plan = planToRun(scope);
    const synced = await sync(plan, { reason: 'run', mode: 'all', isAutomatic: true, currentProfileOnly: true });
    describeSync(plan, synced, { beforeLaunch: true }).forEach(say);
  } catch (error) {
    if (!isExpected(error)) throw error;
    say(`hookctl: ${describeError(error)} ${meanwhile(scope)}`);
  }
}

/** Gates open only on a session's own tool results, so the new one must not rely on what the old one passed. */
const FRESH_START =
  'This session takes over from an earlier one, whose handoff follows. Gates and workflows start afresh here, and you have read none of its files.';

/** The variables that start a client in a profile. A broken baseline still has the profiles that were last applied. */
function variablesOf(name: string, program: string): NodeJS.ProcessEnv {
  let profiles = planInForce(userScope())?.profiles;
  try {
    profiles = loadPlan(userScope()).profiles;
  } catch (error) {
    if (!isExpected(error) || !profiles) throw error;
  }
  const named = profilesNamed(profiles, name);
  const client = CLIENT_IDS.find((id) => id === nameOf(program));
  if (client && !named.some((profile) => profile.client === client))
    throw new UserError(
      `${CLIENTS[client].title} has no profile "${name}", so it was not started. Add one under clients.${client}.profiles.`,
    );
  return Object.assign({}, ...named.map(profileVariables));
}

function entriesFit(scope: Scope): boolean {
  try {
    return !subfolderProblem(loadPlan(scope));
  } catch (error) {
    if (isExpected(error)) return false;
    throw error;
  }
}

/** Whether the project's hooks run in a launch from this folder. A program that is no client may start any of them. */
function holdsHere(scope: Scope, program: string): boolean {
  const plan = planInForce(scope);
  const governed = CLIENT_IDS.filter((id) => plan?.chains[id]);
  const named = CLIENT_IDS.filter((id) => id === nameOf(program));
  const holds = (id: ClientId) => {
    const { readsLaunchFolderOnly, readsRepositoryTop, subfolders } = RUNTIMES[id];
    if (readsRepositoryTop) return repositoryOf(scope.root) !== undefined;
    return !readsLaunchFolderOnly || (plan?.subfolders && subfolders?.hasEntries(scope.root) && entriesFit(scope));
  };
  return governed.length > 0 && (named.length > 0 ? named : governed).every(holds);
}

export async function runRun([program = '', ...args]: string[], options: RunOptions): Promise<number> {
  const scope = await scopeFor(options);
  const variables = options.profile === undefined ? {} : variablesOf(options.profile, program);
  if (options.from === '') throw new UserError('--from is empty. Give it a session id from hookctl log.');
  const handoff = options.from && handoffText(handoffOf(openSession(scope, options.from)));
  await withEnvironment({ ...environment(), env: { ...environment().env, ...variables } }, () =>
    applyFirst(userScope()),
  );
  if (scope.kind === 'project') await applyFirst(scope);

  const cwd =
    scope.kind === 'project' && findBaseline(scope) && !holdsHere(scope, program) ? scope.root : workingFolder();
  if (cwd !== workingFolder()) say(`hookctl: starting in ${cwd}`);
  const file = ownForm(program).includes('/') ? resolve(program) : program;
  const offer = handoff && offerHandoff(scope, nameOf(program), `${FRESH_START}\n\n${handoff}`);
  const client = execa(file, args, {
    cwd,
    stdio: 'inherit',
    reject: false,
    forceKillAfterDelay: false,
    env: { ...variables, PWD: cwd, [HANDOFF_VARIABLE]: offer },
  });
  for (const signal of FORWARDED) {
    // A terminal sends Ctrl-C and Ctrl-\ to the client itself. A second one would make it quit.
    const comesTwice = (process.stdin.isTTY || isWindows) && (signal === 'SIGINT' || signal === 'SIGQUIT');
    process.on(signal, () => comesTwice || client.kill(signal));
  }

  const { exitCode, signal, code } = await client;
  if (offer && withdrawHandoff(scope, offer))
    say(
      `hookctl: the handoff was not delivered, because no session started with hookctl's hooks. See \`${commandFor(scope, 'doctor')}\`.`,
    );
  if (exitCode !== undefined) return exitCode;
  if (!signal)
    throw new UserError(
      `Cannot start "${program}": ${code === 'ENOENT' ? 'it is not on the PATH.' : describeError({ code })}`,
    );
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
  return 128 + constants.signals[signal];
}
