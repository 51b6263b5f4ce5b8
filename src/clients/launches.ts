import type { ClientId } from '../model/clients.js';
import { claudeLaunch } from './claude/launch.js';
import { codexLaunch } from './codex/launch.js';
import type { ClientLaunch } from './common/launch.js';
import { copilotLaunch } from './copilot/launch.js';
import { geminiLaunch } from './gemini/launch.js';

export const LAUNCHES: Record<ClientId, ClientLaunch> = {
  claude: claudeLaunch,
  codex: codexLaunch,
  gemini: geminiLaunch,
  copilot: copilotLaunch,
};
