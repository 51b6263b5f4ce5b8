import { CLIENT_IDS, type ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import { variable } from '../support/environment.js';
import type { JsonObject } from '../support/json.js';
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

/** The clients that run the hooks in this one's files too. */
export const guestsOf = (host: ClientId, { kind }: Pick<Scope, 'kind'>) =>
  CLIENT_IDS.filter((id) => {
    const { guest } = RUNTIMES[id];
    return guest?.host === host && (kind === 'project' || guest.readsUserFile);
  });

/** A client's runtime for this payload. */
export function runtimeFor(client: ClientId, payload: JsonObject): ClientRuntime {
  const runtime = RUNTIMES[client];
  return runtime.variant?.guest?.isSender(payload) ? { ...runtime, ...runtime.variant } : runtime;
}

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
