import type { ClientId } from '../model/plan.js';
import { claudeProtocol } from './claude/protocol.js';
import { codexProtocol } from './codex/protocol.js';
import { geminiProtocol } from './gemini/protocol.js';
import type { Protocol } from './protocol.js';

export const PROTOCOLS: Record<ClientId, Protocol> = {
  claude: claudeProtocol,
  codex: codexProtocol,
  gemini: geminiProtocol,
};

/** Hooks are written in Claude Code's terms, so its reading of their output is the one for every client. */
export { readOutput } from './claude/output.js';

/** The session that this process was started from, when an agent runs a command. */
export function surroundingSession(): string | undefined {
  return Object.values(PROTOCOLS)
    .map(({ sessionVariable }) => sessionVariable && process.env[sessionVariable])
    .find(Boolean);
}
