import { CLIENT_IDS, type ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import { variable } from '../support/environment.js';
import { claudeRuntime } from './claude/runtime.js';
import { codexRuntime } from './codex/runtime.js';
import { copilotRuntime } from './copilot/runtime.js';
import { cursorRuntime } from './cursor/runtime.js';
import { geminiRuntime } from './gemini/runtime.js';
import type { ClientRuntime } from './types/runtime.js';

export const RUNTIMES: Record<ClientId, ClientRuntime> = {
  claude: claudeRuntime,
  codex: codexRuntime,
  gemini: geminiRuntime,
  copilot: copilotRuntime,
  cursor: cursorRuntime,
};

/** The clients that run the hooks in this one's files too. They read only a project's. */
export const guestsOf = (host: ClientId, { kind }: Pick<Scope, 'kind'>) =>
  CLIENT_IDS.filter((id) => kind === 'project' && RUNTIMES[id].guest?.host === host);

/** These clients, and those that run their entries. */
export const withGuests = (clients: readonly ClientId[], scope: Scope) => [
  ...new Set(clients.flatMap((id) => [id, ...guestsOf(id, scope)])),
];

/** The session that this process was started from, when an agent runs a command. */
export function surroundingSession(): string | undefined {
  return Object.values(RUNTIMES)
    .map(({ sessionVariable }) => variable(sessionVariable))
    .find(Boolean);
}
