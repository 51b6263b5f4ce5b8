import { displayPath, homeFolder } from '../../support/paths.js';
import { oneLine } from '../../support/text.js';
import { isDispatched } from '../hooks.js';
import { type Failing, failingHooks, PERSISTENT_FAILURES } from '../records/failures.js';
import { isEverywhere, pastSessions } from '../records/past-sessions.js';
import { blame, dayOf, seeOutput, tryAgain, UNTOLD, whoOf } from '../records/wording.js';
import { defineRule, type RuleContext, type RuleFinding } from '../rule.js';

const withoutFullStop = (text: string) => text.replace(/\.$/, '');

function describe({ hooks, failures, among, first, error, cause = '', folder }: Failing, context: RuleContext): string {
  const { project } = context;
  const inRow = failures === 1 ? 'its last run' : `its last ${failures} runs`;
  const runs = among ? `${failures} of about ${among} runs` : inRow;
  const short = (project ? cause.replaceAll(`${project}/`, '') : cause).replaceAll(`${homeFolder()}/`, '~/');
  const why = withoutFullStop(`${withoutFullStop(error)}${short ? `: ${oneLine(short, 200)}` : ''}`);
  const when = first === undefined ? '' : ` ${failures === 1 ? 'That was on' : 'It has failed since'} ${dayOf(first)}.`;
  const where = folder && isEverywhere(hooks[0], context) ? ` The latest was in ${displayPath(folder, '/')}.` : '';
  return `${whoOf(hooks)} failed on ${hooks[0].event} in ${runs}, because ${why}.${when}${where}`;
}

function finding(failing: Failing, context: RuleContext): RuleFinding {
  const { hooks, failures, among, last } = failing;
  const [hook] = hooks;
  return {
    severity: failures >= PERSISTENT_FAILURES && !among && hooks.length === 1 ? 'error' : 'warning',
    message: describe(failing, context),
    fix:
      hooks.length === 1
        ? `${seeOutput(hook, context)} shows what it printed, and ${tryAgain(hook, context)} runs it again. An edit of its script, or a good run in a session, clears this.`
        : `${UNTOLD} Try each, as in ${tryAgain(hook, context)}.`,
    lastSeen: isDispatched(hook) ? undefined : last,
    ...blame(hooks),
  };
}

export const hookFailing = defineRule({
  id: 'hook-failing',
  // The latest run failed or timed out, or the hook fails now and then. Three in a row make it an error.
  description: 'A hook fails or times out',
  onThisMachine: true,
  async check(context) {
    const [reason] = context.atSessionStart ? [] : pastSessions(context).unreadable;
    const subject = 'What the hooks did in some past sessions';
    if (reason)
      context.skipped.push({
        severity: 'info',
        subject,
        reason: `a transcript cannot be read: ${withoutFullStop(reason)}`,
      });
    return (await failingHooks(context)).map((failing) => finding(failing, context));
  },
});
