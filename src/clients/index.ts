import type { ClientId } from '../model/plan.js';
import { claude } from './claude/index.js';
import type { Client } from './client.js';
import { codex } from './codex/index.js';
import { gemini } from './gemini/index.js';

export const CLIENTS: Record<ClientId, Client> = { claude, codex, gemini };

/** The client of a baseline that names none. */
export const DEFAULT_CLIENT: ClientId = 'claude';

/** Every event that some client has, by its name in a baseline. */
export const KNOWN_EVENTS = [...new Set(Object.values(CLIENTS).flatMap(({ events }) => Object.keys(events)))];

export { anchoredSettings, MANIFEST_FOLDER } from './claude/entries.js';
