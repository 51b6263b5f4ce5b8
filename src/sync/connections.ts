// An endpoint and its credential are one value, a connection. Writing one beside another provider's other half would
// send a secret to another provider.

import { CLIENTS } from '../clients/index.js';
import type { ClientId } from '../model/clients.js';
import { formatDotted } from '../support/dotted.js';
import { groupBy, type Json, type JsonObject, leaves, sameValue } from '../support/json.js';
import { secrecyOf } from '../support/secret-names.js';
import { maskSecrets } from '../support/secrets.js';

export type Side = 'endpoint' | 'credential';
export const SIDES: Side[] = ['endpoint', 'credential'];

/** A detail is of use only with its own endpoint, as a server's time limit is. So is a model, unless it is pinned. */
type Role = Side | 'detail' | 'model';

export type Setting = [path: string[], value: Json];
export type Connection = Record<Role, Setting[]>;

export const NO_CONNECTION: Connection = { endpoint: [], credential: [], detail: [], model: [] };

interface Part {
  name: string;
  role: Role;
}

const ENDPOINT = /(^|_)(url|uri|endpoint|hostname|addr|address|instance|domain|api_base)$|host(addr)?$/;
const CREDENTIAL = /(^|_)(key|key_id|apikey|token_env_var|pat|pwd|headers|headers_helper|o?auth)$/;
/** The words of a variable's name that do not say which service it is for. */
const COMMON_WORD =
  /^(API|BASE|ACCESS|SESSION|PRIVATE|PERSONAL|BEARER|DEFAULT|SERVER|SERVICE|CLIENT|APP|APPLICATION|ID|)$/;
const ROLE_ENDING =
  /(UR[LI]|ENDPOINT|HOST(NAME|ADDR)?|ADDR(ESS)?|INSTANCE|DOMAIN|(API)?KEY|TOKEN|SECRET|PASS(WORD|WD)?|PWD|^PAT|CREDENTIALS?|HEADERS|O?AUTH)$/;

function sideOf(key: string): Side | undefined {
  const words = key.replace(/(?<=[a-z])(?=[A-Z])|-/g, '_').toLowerCase();
  if (ENDPOINT.test(words)) return 'endpoint';
  return CREDENTIAL.test(words) || secrecyOf(key) === 'sure' ? 'credential' : undefined;
}

const isUrl = (value: Json) => typeof value === 'string' && /^[a-z][a-z\d+]*:\/\/\S+$/i.test(value);

export const isServer = (name: string) => /^(mcp_?)?servers\./i.test(name);

const TRANSPORTS = [/^(command|args|env|env_vars|cwd)$/, /(url|headers|^bearer_token\w*)$/i];

/** A client refuses a server that is both a program and a URL, and Codex its whole config. */
export function mixesTransports(server: Connection): boolean {
  const keys = Object.values(server).flatMap((settings) => settings.map(([path]) => path[2] ?? ''));
  return TRANSPORTS.every((transport) => keys.some((key) => transport.test(key)));
}

/** All of a server is one connection. Its program and its arguments say where its variables go. */
function inServer([path, value]: Setting): Part[] | undefined {
  const [name, keys] = [formatDotted(path.slice(0, 2)), path.slice(2)];
  if (!isServer(name)) return undefined;
  const named = /^(command|args)$/.test(keys[0] ?? '') ? 'endpoint' : keys.map(sideOf).find(Boolean);
  const isSecret = () => !sameValue(maskSecrets(value, path), value);
  return [{ name, role: named ?? (isUrl(value) ? 'endpoint' : isSecret() ? 'credential' : 'detail') }];
}

/** GOOGLE_GEMINI_BASE_URL gives GOOGLE and GEMINI, and PGHOST gives PG. */
function servicesIn(variable: string): string[] {
  const words = /^[A-Z][A-Z\d_]*$/.test(variable) ? variable.split('_') : [];
  return words.map((word) => word.replace(ROLE_ENDING, '')).filter((word) => !COMMON_WORD.test(word));
}

/** Keys belong together in one map, and variables by each service that their names share. */
function byName([path, value]: Setting): Part[] {
  const named = path.findIndex(sideOf);
  const at = named < 0 && isUrl(value) ? path.length - 1 : named;
  const key = path[at];
  if (key === undefined) return [];
  const [map, services] = [path.slice(0, at), servicesIn(key)];
  const names = services.length > 0 ? services.map((service) => [...map, service]) : [map];
  return names.map((name) => ({ name: formatDotted(name) || 'this file', role: sideOf(key) ?? 'endpoint' }));
}

function partsOf(setting: Setting, client?: ClientId): Part[] {
  const [path] = setting;
  const dotted = path.join('.');
  const declared = ((client && CLIENTS[client].stakes.connections) ?? []).flatMap((connection): Part[] => {
    const { name, endpoints, credentials, models, details } = connection;
    const patterns = { endpoint: endpoints, credential: credentials, model: models, detail: details };
    const role = (Object.keys(patterns) as Role[]).find((each) => patterns[each]?.test(dotted));
    return role ? [{ name, role }] : [];
  });
  return declared.length > 0 || path[0] === 'hooks' ? declared : (inServer(setting) ?? byName(setting));
}

const isBlank = (value: Json) => value === '' || value === null || sameValue(value, {});

/** A file's connections by name. A setting may be part of several. */
export function connectionsIn(value: JsonObject, client: ClientId | undefined): Map<string, Connection> {
  const parts = leaves(value).flatMap((setting) =>
    partsOf(setting, client).map(({ name, role }) => ({ name, role: isBlank(setting[1]) ? 'detail' : role, setting })),
  );
  function connectionOf(own: typeof parts): Connection {
    const of = (role: Role) =>
      own
        .flatMap((part) => (part.role === role ? [part.setting] : []))
        .sort(([a], [b]) => a.join().localeCompare(b.join()));
    return { endpoint: of('endpoint'), credential: of('credential'), detail: of('detail'), model: of('model') };
  }
  return new Map([...groupBy(parts, ({ name }) => name)].map(([name, own]) => [name, connectionOf(own)]));
}
