// An endpoint and its credential are one value, a connection. Writing one beside another provider's other half would
// send a secret to a stranger.

import { CLIENTS } from '../clients/index.js';
import type { ClientId } from '../model/clients.js';
import { formatDotted } from '../support/dotted.js';
import { groupBy, type Json, type JsonObject, leaves, sameValue } from '../support/json.js';

export type Side = 'endpoint' | 'credential';

export interface ConnectionPart {
  name: string;
  side: Side;
}

const ENDPOINT = /(^|_)(url|uri|endpoint|host|hostname|api_base)$/;
const CREDENTIAL =
  /(^|_)(key|apikey|token|token_env_var|secret|password|pat|credentials?|headers|headers_helper|o?auth)$/;

function sideOf(key: string): Side | undefined {
  const words = key.replace(/(?<=[a-z])(?=[A-Z])|-/g, '_').toLowerCase();
  return ENDPOINT.test(words) ? 'endpoint' : CREDENTIAL.test(words) ? 'credential' : undefined;
}

/** A server's program and its arguments say where its variables go. */
function inServer([list = '', server, ...keys]: readonly string[]): ConnectionPart | undefined {
  if (!/^(mcp_?)?servers$/i.test(list) || server === undefined) return undefined;
  const side = /^(command|args)$/.test(keys[0] ?? '') ? 'endpoint' : keys.map(sideOf).find(Boolean);
  return side && { name: formatDotted([list, server]), side };
}

/** Keys belong together in one map, and variables by the first word of their names. */
function byName(path: readonly string[]): ConnectionPart | undefined {
  const at = path.findIndex(sideOf);
  const [key, side] = [path[at] ?? '', sideOf(path[at] ?? '')];
  const prefix = /^[A-Z][A-Z\d]*_(?=[A-Z\d_]+$)/.exec(key)?.[0];
  return side && { name: formatDotted([...path.slice(0, at), ...(prefix ? [prefix] : [])]) || 'this file', side };
}

function connectionOf(path: readonly string[], client?: ClientId): ConnectionPart | undefined {
  const dotted = path.join('.');
  for (const { name, endpoints, credentials } of (client && CLIENTS[client].stakes.connections) ?? []) {
    if (endpoints.test(dotted)) return { name, side: 'endpoint' };
    if (credentials.test(dotted)) return { name, side: 'credential' };
  }
  return path[0] === 'hooks' ? undefined : (inServer(path) ?? byName(path));
}

export type Setting = [path: string[], value: Json];
export type Connection = Record<Side, Setting[]>;

export const NO_CONNECTION: Connection = { endpoint: [], credential: [] };

const isBlank = (value: Json) => value === '' || value === null || sameValue(value, {});

/** A file's connections by name. */
export function connectionsIn(value: JsonObject, client: ClientId | undefined): Map<string, Connection> {
  const parts = leaves(value).flatMap((setting) => {
    const part = connectionOf(setting[0], client);
    return part && !isBlank(setting[1]) ? { ...part, setting } : [];
  });
  const settingsOf = (own: typeof parts, side: Side) =>
    own
      .flatMap((part) => (part.side === side ? [part.setting] : []))
      .sort(([a], [b]) => a.join().localeCompare(b.join()));
  return new Map(
    [...groupBy(parts, ({ name }) => name)].map(([name, own]) => [
      name,
      { endpoint: settingsOf(own, 'endpoint'), credential: settingsOf(own, 'credential') },
    ]),
  );
}
