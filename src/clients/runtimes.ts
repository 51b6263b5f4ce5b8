import type { ClientId } from '../model/clients.js';
import { variable } from '../support/environment.js';
import { claudeRuntime } from './claude/runtime.js';
import { codexRuntime } from './codex/runtime.js';
import { geminiRuntime } from './gemini/runtime.js';
import type { ClientRuntime } from './types/runtime.js';

export const RUNTIMES: Record<ClientId, ClientRuntime> = {
  claude: claudeRuntime,
  codex: codexRuntime,
  gemini: geminiRuntime,
};

/** The session that this process was started from, when an agent runs a command. */
export function surroundingSession(): string | undefined {
  return Object.values(RUNTIMES)
    .map(({ sessionVariable }) => variable(sessionVariable))
    .find(Boolean);
}
