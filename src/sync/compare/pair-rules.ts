// Whether a write may change one connection. Half of it is restored only while the other half is the one that it had
// when the baseline's value was applied or promoted.

import type { Change } from '../../model/change.js';
import type { Binding } from '../../store/file-states.js';
import { formatDotted } from '../../support/dotted.js';
import { canonical, sameValue } from '../../support/json.js';
import { displayPath, shortHash } from '../../support/paths.js';
import { someOf } from '../../support/text.js';
import { type Connection, isServer, mixesTransports, type Setting, SIDES, type Side } from '../connections.js';

/** The same connection in another file that the client reads. */
export interface Neighbour extends Connection {
  file: string;
  outranks: boolean;
}

export interface ConnectionWrite {
  name: string;
  live: Connection;
  next: Connection;
  /** As much of it as the baseline names. */
  wanted: Connection;
  neighbours: readonly Neighbour[];
  binding: Binding | undefined;
  changes: readonly Change[];
}

/** Empty for a write that is safe. */
export type Ruling = Pick<Change, 'withheld' | 'exposes'>;

/** One side of a connection, in whichever files it is. Empty when none of them has it. */
export function hashOf(side: Side, parts: readonly Connection[]): string {
  const settings = [...new Set(parts.flatMap((part) => part[side].map(canonical)))].sort();
  return settings.length > 0 ? shortHash(settings.join()) : '';
}

/** Both sides. */
export const pairHash = (parts: readonly Connection[]) => shortHash(SIDES.map((side) => hashOf(side, parts)).join());

const hasKey = (settings: readonly Setting[], [path]: Setting) => settings.some(([each]) => sameValue(each, path));
const hasSetting = (settings: readonly Setting[], setting: Setting) =>
  settings.some((each) => sameValue(each, setting));

const namesOf = (settings: readonly Setting[], file?: string) =>
  settings.map(([path]) => formatDotted(path) + (file ? ` in ${displayPath(file)}` : ''));

function switched({ name, live, neighbours }: ConnectionWrite): Ruling {
  const keys = [
    ...namesOf(live.credential),
    ...neighbours.flatMap(({ credential, file }) => namesOf(credential, file)),
  ];
  const which = keys.length > 0 ? ` (${someOf(keys, 2)})` : '';
  return {
    withheld: `the endpoint or the credential${which} of ${name} has been replaced or removed, and restoring a part of a connection would break it, or would send a credential to another's endpoint`,
  };
}

/** The baseline asks for an endpoint that the credentials which stay have not been used with. */
function judgeNewEndpoint({ live, next, wanted, neighbours, binding }: ConnectionWrite): Ruling {
  // The user has had this very pair, and has promoted it since it was reset.
  if (binding?.replaced === pairHash([next, ...neighbours])) return {};
  const above = neighbours.filter(({ outranks }) => outranks);
  const added = next.endpoint.filter((setting) => !hasSetting(live.endpoint, setting));
  const staying = next.credential.filter((setting) => hasSetting(live.credential, setting));
  const isOverridden = (setting: Setting) => above.some(({ endpoint }) => hasKey(endpoint, setting));
  if (staying.length === 0 && added.length > 0 && added.every(isOverridden)) return {};

  // A credential that the baseline names is meant for the baseline's endpoint.
  const exposes = namesOf(staying.filter((setting) => !hasSetting(wanted.credential, setting)));
  for (const { file, outranks, endpoint, credential } of neighbours) {
    const isInEffect = (setting: Setting) =>
      outranks || ![next, ...above].some((each) => hasKey(each.credential, setting));
    const keys = sameValue(endpoint, next.endpoint) ? [] : namesOf(credential.filter(isInEffect), file);
    if (keys.length > 0 && endpoint.length > 0 && !outranks)
      return { withheld: `${someOf(keys, 2)} is for the endpoint in that file, and would be sent to this one instead` };
    exposes.push(...keys);
  }
  return exposes.length > 0 ? { exposes } : {};
}

export function judgeWrite(write: ConnectionWrite): Ruling {
  const { name, live, next, wanted, neighbours, binding, changes } = write;
  if (isServer(name) && mixesTransports(next) && ![live, wanted].some(mixesTransports))
    return { withheld: `${name} would have both a program's keys and a URL's, and could not start` };
  const isAsked = changes.every(({ origin }) => origin === 'baseline');
  const isBound = (side: Side, own: Connection) => binding?.[side] === hashOf(side, [own, ...neighbours]);
  const allowIf = (isSafe: boolean) => (isSafe ? {} : switched(write));
  const [side, second] = SIDES.filter((each) => !sameValue(live[each], next[each]));
  // Any value of a server may be an address, whatever its name.
  if (!side)
    return allowIf(
      isAsked || !binding || (isBound('endpoint', live) && (!isServer(name) || isBound('credential', live))),
    );
  if (second) return isAsked ? judgeNewEndpoint(write) : switched(write);

  const other = side === 'endpoint' ? 'credential' : 'endpoint';
  if (hashOf(other, [live, ...neighbours]) === '')
    return allowIf(isAsked || !binding?.[other] || next[side].length === 0);
  // A credential in one project's files is not seen from the next project.
  if (binding?.left === hashOf('endpoint', [live]) && !isAsked) return switched(write);
  if (SIDES.every((each) => isBound(each, next))) return {};
  if (next[side].length === 0) return switched(write);
  // The baseline may give its own endpoint a credential.
  if (side === 'credential') return allowIf(isAsked && sameValue(live.endpoint, wanted.endpoint));
  return isAsked || SIDES.every((each) => isBound(each, live)) ? judgeNewEndpoint(write) : switched(write);
}
