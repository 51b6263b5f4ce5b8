import { loadBaseline } from '../../../baseline/load.js';
import { surroundingSession } from '../../../clients/runtimes.js';
import { allSteps, isGuard, type Scope } from '../../../model/plan.js';
import { chooseSession, sessionAtHand } from '../../../session/open-session.js';
import { readChains } from '../../../store/applied.js';
import { commandFor } from '../../../store/scope.js';
import { isLive, mutedHooks, queueNotice, readSession, sessionDirOf, setMuted } from '../../../store/sessions.js';
import { requireWritable } from '../../../store/writable.js';
import { UserError } from '../../../support/errors.js';
import { valueAt } from '../../../support/json.js';
import { displayPath } from '../../../support/paths.js';
import { suggestion } from '../../../support/suggest.js';
import { printable, shellQuote } from '../../../support/text.js';
import { EXIT, say } from '../../output.js';
import { sayIfUsers, scopeFor, scopeHolding } from '../../scope.js';
import type { MuteOptions } from './command.js';

const stepsOf = (scope: Scope) => allSteps(readChains(scope) ?? {});

function requiringLayer(scope: Scope, id: string): string {
  const layer = loadBaseline(scope).layers.find(({ value }) => valueAt(value, ['hooks', id, 'required']));
  return layer ? `the layer ${displayPath(layer.file)}` : 'the baseline that is in force';
}

function checkMutable(scope: Scope, id: string): void {
  const all = stepsOf(scope);
  const steps = all.map(({ step }) => step).filter((step) => step.id === id);
  if (steps.length === 0) {
    const ids = [...new Set(all.map(({ step }) => step.id))];
    throw new UserError(`No hook "${id}" is in force here. ${suggestion(id, ids)}`);
  }
  if (steps.some(({ required }) => required))
    throw new UserError(`"${id}" is required by ${requiringLayer(scope, id)}, so it cannot be muted.`);
  if (steps.some(({ failClosed }) => failClosed))
    throw new UserError(
      `"${id}" fails closed, so it cannot be muted. To turn it off, give it "enabled: false" in the baseline.`,
    );
  if (steps.some(({ action }) => action.kind === 'client'))
    throw new UserError(`The client runs "${id}" itself, so hookctl cannot mute it. Take it out of the baseline.`);
  if (steps.some(({ direct }) => direct))
    throw new UserError(
      `The client runs "${id}" itself, so hookctl cannot mute it. Give it "record: true" to be able to, or "enabled: false" to turn it off. Then run: ${commandFor(scope, 'apply')}`,
    );
}

/** The agent must not mute a guard. The caller is checked here, because no pattern catches every spelling of a command. */
function checkCaller(scope: Scope, id: string): void {
  const session = surroundingSession();
  if (session && stepsOf(scope).some(({ event, step }) => step.id === id && isGuard(event, step)))
    throw new UserError(
      `"${id}" can refuse the agent's calls, so it cannot be muted from inside a session. The user can run this in another terminal: ${commandFor(scope, `mute ${shellQuote(id)} --session ${shellQuote(session)}`)}`,
    );
}

export async function runMute(id: string, options: MuteOptions): Promise<number> {
  const own = await scopeFor(options);
  const scope = await scopeHolding(own, (each) => stepsOf(each).some(({ step }) => step.id === id));
  sayIfUsers(scope, own);
  if (!options.off) {
    checkMutable(scope, id);
    checkCaller(scope, id);
  }
  // In a sandbox no other process can be seen, so check for write access before looking for live sessions.
  requireWritable(scope.state);
  const session = chooseSession(scope, options.session, sessionAtHand(own));
  if (!readSession(scope, session.id))
    throw new UserError(`"${id}" is this project's, and session ${session.id} is not on record here.`);
  if (!options.session && session.id !== surroundingSession() && !isLive(session))
    throw new UserError(
      'No session is running here. To mute a hook in one that you will resume, name it with --session.',
    );

  const sessionDir = sessionDirOf(scope, session.id);
  const isMuted = mutedHooks(sessionDir).includes(id);
  if (options.off && !isMuted) checkMutable(scope, id);
  const state = options.off ? 'on' : 'muted';
  if (isMuted !== Boolean(options.off)) {
    say(`"${id}" is ${state} already in session ${session.id}.`);
    return EXIT.fine;
  }
  const hint = options.off ? '' : ` \`${commandFor(scope, `mute ${shellQuote(id)} --off`)}\` turns it on again.`;
  // An agent can run this too, so the user is notified in the session. If the notice fails, the hook is not muted.
  queueNotice(sessionDir, printable(`hookctl: hook "${id}" is now ${state} for this session.${hint}`));
  await setMuted(sessionDir, id, !options.off);
  say(`"${id}" is now ${state} in session ${session.id}.${hint}`);
  return EXIT.fine;
}
