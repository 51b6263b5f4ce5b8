import { join } from 'node:path';
import type { EventChains, Scope, Step } from '../../model/plan.js';
import { chained } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import { variable } from '../../support/environment.js';
import { compact, uniqueValues } from '../../support/json.js';
import { homeFolder } from '../../support/paths.js';
import { chainCommand, chainSeconds, standaloneCommand, USER_RUN_SCRIPT } from '../shared/commands.js';
import { GEMINI_EVENTS } from './runtime.js';

/** With braces, Gemini leaves the variable to the shell. Without, it pastes in a quoted path. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: a shell expansion
export const PROJECT_IN_SHELL = '${GEMINI_PROJECT_DIR}';

const OWN_WORK_SECONDS = 55;

const runScript = (scope: Scope) => (scope.kind === 'user' ? USER_RUN_SCRIPT : `${PROJECT_IN_SHELL}/.hookctl/run`);

export function geminiConfigDir(scope: Scope): string {
  return join(scope.kind === 'project' ? scope.root : variable('GEMINI_CLI_HOME') || homeFolder(), '.gemini');
}

/** The events whose replies carry the context that Gemini drops on another. */
function carriers(chains: EventChains): string[] {
  return [...(chains.SessionStart ? ['BeforeAgent'] : []), ...(chains.PreToolUse ? ['AfterTool'] : [])];
}

function standaloneEntry(scope: Scope, event: string, step: Step): Registration {
  const handler = compact({
    type: 'command',
    name: `hookctl-${scope.kind}-${step.id}`,
    command: standaloneCommand(runScript(scope), 'gemini', event, step.id),
    timeout: chainSeconds([step]) * 1000,
    ...step.standalone,
  });
  return { event, matcher: step.usesDialect ? step.match : undefined, handler };
}

/** hookctl applies Claude Code's matchers itself, so its entries have none. */
export function geminiEntries(scope: Scope, chains: EventChains): Registration[] {
  const stepsOf = (own: string) =>
    Object.entries(chains).flatMap(([event, steps]) => (GEMINI_EVENTS[event] === own ? steps : []));
  const always = ['SessionStart', 'SessionEnd', ...carriers(chains)];
  return [...new Set(Object.values(GEMINI_EVENTS))].flatMap((event) => {
    const chain = chained(stepsOf(event));
    const handler = {
      type: 'command',
      name: `hookctl-${scope.kind}`,
      command: chainCommand(runScript(scope), 'gemini', event),
      timeout: (chainSeconds(chain) + OWN_WORK_SECONDS) * 1000,
    };
    const apart = stepsOf(event).flatMap((step) => (step.standalone ? standaloneEntry(scope, event, step) : []));
    return [...(chain.length > 0 || always.includes(event) ? [{ event, handler }] : []), ...uniqueValues(apart)];
  });
}
