import type { JsonObject, KeyPath } from '../support/json.js';
import { canonical } from '../support/json.js';
import { CLIENT_IDS } from './clients.js';

/**
 * One hook entry of a client's file, whatever that file's shape. `event` is the client's own name. In `handler`,
 * an adapter gives the command as `command` and its time limit as `timeout`.
 */
export interface Registration {
  event: string;
  matcher?: string;
  handler: JsonObject;
  /** Fields that the file sets for several entries at once, other than the matcher. */
  groupFields?: JsonObject;
}

export interface PlacedRegistration extends Registration {
  /** Where the handler is in its file. */
  path: KeyPath;
}

/** An entry that the baseline wants. A direct or a fallback entry stands for a single hook, and has that hook's id. */
export interface WantedEntry extends Registration {
  id?: string;
}

// Clients strip marker keys, so hookctl's entries are known by their command. clients/common/entry-text.ts writes those.
const CLIENT = `(?:${CLIENT_IDS.join('|')})`;
const LABEL = String.raw`(?:(?:echo|set \S+) \S+ \S+ <#' >/dev/null; (?:\{ |set --; )?|: \S+; )?`;
const OWN_COMMAND = new RegExp(`^${LABEL}(?:sh|eval) .*hookctl/run" (?:--ready )?${CLIENT} `);
const OWN_SEARCH = /^echo hookctl \S+ <#' >\/dev\/null; export LC_ALL=C; /;
const FALLBACK = new RegExp(
  String.raw`^${LABEL}eval .*?hookctl/run" --ready ${CLIENT} \S+ (\S+) [^;]*; (?:: '#>[^']*'(?:; | #>\n))?([\s\S]*)`,
);

export function callsHookctl({ handler: { command } }: Registration): boolean {
  return typeof command === 'string' && (OWN_COMMAND.test(command) || OWN_SEARCH.test(command));
}

/** For a fallback entry: its hook's id, and the hook's own command. */
export function readFallback({ handler }: Registration): { id: string; command: string } | undefined {
  const [, id, command = ''] = (typeof handler.command === 'string' && FALLBACK.exec(handler.command)) || [];
  return id ? { id, command } : undefined;
}

/** Whether an entry starts the dispatcher, or checks that it could. */
export const isDispatcherEntry = (entry: Registration) => callsHookctl(entry) && !readFallback(entry);

/** Equal for two entries that the client would treat alike. */
export function entryKey({ event, matcher, handler }: Registration): string {
  return canonical([event, matcher || null, handler]);
}
