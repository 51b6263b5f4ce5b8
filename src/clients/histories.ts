import type { ClientId } from '../model/clients.js';
import { claudeHistory } from './claude/history.js';
import { codexHistory } from './codex/history.js';
import { copilotHistory } from './copilot/history.js';
import { geminiHistory } from './gemini/history.js';
import type { ClientHistory } from './types/history.js';

/** A client whose records hold no calls has none. */
export const HISTORIES: Partial<Record<ClientId, ClientHistory>> = {
  claude: claudeHistory,
  codex: codexHistory,
  gemini: geminiHistory,
  copilot: copilotHistory,
};
