import type { ClientId } from '../model/plan.js';
import { claudeProbe } from './claude/probe.js';
import { codexProbe } from './codex/probe.js';
import { geminiProbe } from './gemini/probe.js';
import type { Probe } from './probe.js';

export const PROBES: Record<ClientId, Probe> = { claude: claudeProbe, codex: codexProbe, gemini: geminiProbe };

/** Baselines use Claude Code's names for every client, so these are the ones that a matcher can name. */
export { SUBJECTS, TOOL_NAMES } from './claude/vocabulary.js';
