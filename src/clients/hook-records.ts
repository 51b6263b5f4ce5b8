import type { ClientId } from '../model/clients.js';
import { claudeRecords } from './claude/hook-records.js';
import { copilotRecords } from './copilot/hook-records.js';
import type { HookRecords } from './types/hook-records.js';

/** Codex and Gemini CLI keep no record of a hook's run. */
export const HOOK_RECORDS: Partial<Record<ClientId, HookRecords>> = {
  claude: claudeRecords,
  copilot: copilotRecords,
};

export const RECORDING_CLIENTS = Object.keys(HOOK_RECORDS) as ClientId[];
