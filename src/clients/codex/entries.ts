import { join } from 'node:path';
import { asEvent, rulesOf } from '../../model/events.js';
import type { EventChains, Scope, Step } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import { compact, uniqueValues } from '../../support/json.js';
import { shellQuote } from '../../support/text.js';
import { EXIT_FOR_CHAIN, EXIT_FOR_STANDALONE, USER_RUN_SCRIPT } from '../common/commands.js';
import { chosenFolder } from '../common/user-folder.js';
import { codexRuntime } from './runtime.js';

// Any change to an entry, or to its place in the file, revokes the user's approval. So every event is
// registered, always, with no matcher and a fixed timeout. Nothing here may change between releases.

const OWN_EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'SubagentStart',
  'SubagentStop',
  'PreCompact',
  'PostCompact',
  'Interrupt',
  'Stop',
  'SessionEnd',
];

export const CODEX_EVENTS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(OWN_EVENTS.map((event) => [event, event])),
  PostToolUseFailure: 'PostToolUse',
};

/** The most that Codex allows on the events that end something. */
export const SHORT_SECONDS = 3;
export const SHORT_EVENTS = ['SessionEnd', 'Interrupt'];
/** hookctl enforces each hook's own timeout. */
const LONG_SECONDS = 86_400;
const TAKES_CONTEXT = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'SubagentStart'];

/** Codex names no project folder, and runs hooks wherever the session is. The search ends with the repository. */
const FIND_ROOT =
  // biome-ignore lint/suspicious/noTemplateCurlyInString: a shell expansion
  'd=$PWD; until [ -z "$d" ] || [ -e "$d/.git" ] || { [ -d "$d/.codex" ] && [ -d "$d/.hookctl" ]; }; do d=${d%/*}; done';

export const codexTimeoutMs = (event: string) => (SHORT_EVENTS.includes(event) ? 1000 : 600_000);

export function codexConfigDir(scope: Scope): string {
  return scope.kind === 'project' ? join(scope.root, '.codex') : chosenFolder(codexRuntime.userFolder);
}

function entry(scope: Scope, event: string, step?: Step): Registration {
  const args = `codex ${event}${step ? ` --hook ${shellQuote(step.id)}` : ''}`;
  const call =
    scope.kind === 'user'
      ? `sh "${USER_RUN_SCRIPT}" ${args}`
      : `sh -c ${shellQuote(`${FIND_ROOT}; exec sh "$d/.hookctl/run" ${args}`)}`;
  const handler = compact({
    type: 'command',
    command: `${call} ${step ? EXIT_FOR_STANDALONE : EXIT_FOR_CHAIN}`,
    timeout: SHORT_EVENTS.includes(event) ? SHORT_SECONDS : LONG_SECONDS,
    additionalContextLimit: TAKES_CONTEXT.includes(event) ? 0 : undefined,
    statusMessage: step?.statusMessage,
    ...step?.standalone,
  });
  return { event, matcher: step?.usesDialect && rulesOf(asEvent(event)).matchField ? step.match : undefined, handler };
}

export function codexEntries(scope: Scope, chains: EventChains): Registration[] {
  const standalone = Object.entries(chains).flatMap(([event, steps]) =>
    steps.filter((step) => step.standalone).map((step) => entry(scope, CODEX_EVENTS[event] ?? event, step)),
  );
  return [...OWN_EVENTS.map((event) => entry(scope, event)), ...uniqueValues(standalone)];
}
