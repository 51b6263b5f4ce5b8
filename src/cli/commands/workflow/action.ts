import { builtinsIn } from '../../../builtins/steps.js';
import { Workflow } from '../../../builtins/workflow/workflow.js';
import type { Scope } from '../../../model/plan.js';
import { openSession } from '../../../session/open-session.js';
import { readChains } from '../../../store/applied.js';
import { appendRecords } from '../../../store/ledger.js';
import { withSessionLock } from '../../../store/lock.js';
import { commandFor } from '../../../store/scope.js';
import { listSessions, queueNotice, scopeOfSession, sessionDirOf } from '../../../store/sessions.js';
import { UserError } from '../../../support/errors.js';
import { suggestion } from '../../../support/suggest.js';
import { EXIT, print, printJson, say } from '../../output.js';
import { sayIfUsers, scopeFor, scopeHolding } from '../../scope.js';
import type { StatusOptions, WorkflowOptions } from './command.js';
import { drawWorkflow, viewOf } from './view.js';

/** The command's own scope, and the one that has the workflow that it names, or any if it names none. */
async function scopesFor(options: WorkflowOptions): Promise<{ own: Scope; scope: Scope }> {
  const own = await scopeFor(options);
  const has = (scope: Scope) =>
    Object.values(readChains(scope) ?? {})
      .flatMap((chains) => builtinsIn(chains, 'workflow'))
      .some(({ id }) => id === (options.workflow ?? id));
  const holder = await scopeHolding(own, has);
  const scope = (options.session && scopeOfSession(holder, options.session)) || holder;
  sayIfUsers(scope, own);
  return { own, scope };
}

function select(all: Workflow[], named: string | undefined, scope: Scope): Workflow[] {
  if (all.length === 0)
    throw new UserError(
      `No workflow is in force. Add a hook with "use: workflow", then run: ${commandFor(scope, 'apply')}`,
    );
  const chosen = all.filter(({ id }) => id === (named ?? id));
  if (chosen.length > 0) return chosen;
  throw new UserError(
    `There is no workflow "${named}". ${suggestion(
      named ?? '',
      all.map(({ id }) => id),
    )}`,
  );
}

/** The one workflow that a change is meant for: the one named, the only one, or the only one that is running. */
async function openOne(options: WorkflowOptions) {
  const { own, scope } = await scopesFor(options);
  const opened = openSession(scope, options.session, own);
  const { chains, sessionDir } = opened;
  const all = select(Workflow.allIn(chains, scope, sessionDir), options.workflow, scope);
  const [workflow, ...others] = all.length === 1 ? all : all.filter((each) => each.read());
  if (workflow && others.length === 0) return { ...opened, workflow };
  throw new UserError(`Name a workflow with --workflow: ${all.map(({ id }) => id).join(', ')}.`);
}

export async function runStatus(options: StatusOptions): Promise<number> {
  const { own, scope } = await scopesFor(options);
  // Before the first session there is no run to show, but the rules are worth drawing.
  const { session, sessionDir, chains } =
    options.session || listSessions(scope).length > 0
      ? openSession(scope, options.session, own)
      : {
          session: undefined,
          sessionDir: sessionDirOf(scope, ''),
          chains: Object.values(readChains(scope) ?? {})[0] ?? {},
        };
  const workflows = select(Workflow.allIn(chains, scope, sessionDir), options.workflow, scope);
  const shown = workflows.map((workflow) => ({ workflow, view: viewOf(workflow, workflow.read()) }));
  if (options.json) printJson({ session: session?.id ?? null, workflows: shown.map(({ view }) => view) });
  else {
    say(session ? `Session ${session.id}` : 'No session has run here yet.');
    print(shown.map(({ workflow, view }) => drawWorkflow(workflow, view)).join('\n\n'));
  }
  return EXIT.fine;
}

export async function runEnter(id: string, options: WorkflowOptions): Promise<number> {
  const { workflow, sessionDir } = await openOne(options);
  const outcome = await withSessionLock(sessionDir, () => {
    const run = workflow.read();
    if (typeof run !== 'object') throw new UserError(workflow.describe(run));
    const entrance = workflow.entrance(run, id);
    if (typeof entrance === 'string') throw new UserError(entrance);
    return workflow.advance(run, [entrance]);
  });
  say(outcome);
  return EXIT.fine;
}

export async function runReset(options: WorkflowOptions): Promise<number> {
  const { workflow, sessionDir, scope, session } = await openOne(options);
  if (await withSessionLock(sessionDir, () => workflow.reset())) {
    // The agent can run this too, and a reset lifts the workflow's limits.
    queueNotice(sessionDir, `hookctl: the workflow "${workflow.id}" was reset with \`${workflow.command('reset')}\`.`);
    const about = {
      time: new Date().toISOString(),
      session: session.id,
      client: session.client,
      event: 'command' as const,
    };
    appendRecords(scope, [{ kind: 'note', ...about, hook: workflow.id, text: 'the workflow was reset' }]);
    say(`Reset the workflow "${workflow.id}".`);
  } else say(`The workflow "${workflow.id}" has no run to reset.`);
  return EXIT.fine;
}
