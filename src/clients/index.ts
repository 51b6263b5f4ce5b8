import type { ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import { claude } from './claude/config.js';
import { claudeDiagnostics } from './claude/diagnostics.js';
import { codex } from './codex/config.js';
import { codexDiagnostics } from './codex/diagnostics.js';
import { copilot } from './copilot/config.js';
import { copilotDiagnostics } from './copilot/diagnostics.js';
import { cursor } from './cursor/config.js';
import { cursorDiagnostics } from './cursor/diagnostics.js';
import { gemini } from './gemini/config.js';
import { geminiDiagnostics } from './gemini/diagnostics.js';
import { guestsOf } from './runtimes.js';
import type { ClientConfig } from './types/config.js';
import type { ClientDiagnostics } from './types/diagnostics.js';

export const CLIENTS: Record<ClientId, ClientConfig> = { claude, codex, gemini, copilot, cursor };

export const DIAGNOSTICS: Record<ClientId, ClientDiagnostics> = {
  claude: claudeDiagnostics,
  codex: codexDiagnostics,
  gemini: geminiDiagnostics,
  copilot: copilotDiagnostics,
  cursor: cursorDiagnostics,
};

/** The client of a baseline that names none. */
export const DEFAULT_CLIENT: ClientId = 'claude';

/** Every event that some client has, by its name in a baseline. */
export const KNOWN_EVENTS = [...new Set(Object.values(CLIENTS).flatMap(({ events }) => Object.keys(events)))];

/** What a client's entries must provide for the other clients that run them. */
export const guestNeedsOf = (host: ClientId, scope: Pick<Scope, 'kind'> = { kind: 'project' }) =>
  guestsOf(host, scope).flatMap((id) => CLIENTS[id].asGuest ?? []);
