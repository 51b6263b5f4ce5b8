// How the records of earlier releases become today's. A list of migrations starts at format 1, and each one returns the
// next format. A migration describes what is on users' disks, so it never changes once it is released.

import { isObject, type Json, type JsonObject, mapValues, toList } from '../support/json.js';
import { dirname } from '../support/path.js';
import type { Migration } from './record.js';

const asObject = (value: Json | undefined) => (isObject(value) ? value : {});

function renamed(value: Json, names: Record<string, string>): JsonObject {
  return Object.fromEntries(Object.entries(asObject(value)).map(([name, part]) => [names[name] ?? name, part]));
}

function planTo2({ chains, copy, baselineVersion, ...plan }: JsonObject): JsonObject {
  if (!isObject(chains) || (copy && copy !== JSON.stringify(chains))) return {};
  const step = (old: Json) => renamed(old, { judge: 'seesFinalInput', native: 'usesDialect' });
  const next = mapValues(chains, (events) => mapValues(asObject(events), (steps) => toList(steps).map(step)));
  return {
    sources: {},
    profiles: [],
    plugins: [],
    subfolders: false,
    ...plan,
    chains: next,
    copy: JSON.stringify(next),
  };
}

export const PLAN_MIGRATIONS: Migration[] = [planTo2];

/** Before there were profiles, a user's file lay in the one folder that its client had. */
function withProfile(applied: JsonObject): JsonObject {
  const { profile, client, kind, path } = applied;
  if (profile || !client || typeof path !== 'string') return applied;
  const [dir = ''] = kind === 'own' ? path.split('/skills/hookctl-user/') : [dirname(path)];
  return { ...applied, profile: { client, dir } };
}

/** The plan and the sync mark once had only their own files, which are read as `beside`. */
function appliedTo3({ files }: JsonObject, beside: { plan?: object; mark?: object }): JsonObject {
  const { copy, ...plan } = asObject(beside.plan as Json);
  const withoutPairs = (old: Json) => {
    const { connections, ...state } = asObject(old);
    return state;
  };
  return {
    files: isObject(files) ? mapValues(files, withoutPairs) : null,
    ...(beside.plan && { plan }),
    ...(beside.mark && { mark: beside.mark as Json }),
  };
}

export const appliedMigrations = (
  isUsers: boolean,
  readBeside: () => { plan?: object; mark?: object },
): Migration[] => [
  ({ files }) => ({
    files: mapValues(asObject(files), (old) => {
      const { inDoubt, applied, ...state } = renamed(old, { released: 'suspended' });
      return { ...state, applied: isUsers ? withProfile(asObject(applied)) : asObject(applied) };
    }),
  }),
  (record) => appliedTo3(record, readBeside()),
];

export const SYNC_MARK_MIGRATIONS: Migration[] = [
  (mark) => renamed(mark, { settled: 'isComplete', untold: 'hasPendingNotices' }),
];

export const CHECK_MARK_MIGRATIONS: Migration[] = [
  (mark) => ({ checkedAt: 0, ...renamed(mark, { trouble: 'failureDigest' }) }),
];

/** `init` once took the entries out of their files, and had to remember what it had made of them. */
const originalsTo2 = ({ files }: JsonObject) => ({
  files: mapValues(asObject(files), (old) => {
    const { after, plain, ...file } = asObject(old);
    return file;
  }),
});

export const ORIGINALS_MIGRATIONS: Migration[] = [originalsTo2];

/** A remark once quoted a call. It becomes part of a denial's reason, and so of the ledger, which stores no call. */
function remarkTo2(state: JsonObject): JsonObject {
  if (typeof state.remark !== 'string') return state;
  const remark = state.remark
    .replace(/^(The last attempt(?: at state .+?)?) \(.*\)(?= did not count)/s, '$1')
    .replace(/^It was open until this closed it again: .*/s, 'It was open until a call closed it again.');
  return { ...state, remark };
}

/** For the state of a gate, and that of a workflow. */
export const GUARD_STATE_MIGRATIONS: Migration[] = [remarkTo2];

/** A state folder once had no record of its project. The stamp of the `run` script holds most of one. */
export function identityFromStamps(stamps: Record<string, string>): { root: string; script: string } | undefined {
  const [path, stamp] = Object.entries(stamps).find(([name]) => name.endsWith('/.hookctl/run')) ?? [];
  const [, size, , mtimeMs] = stamp?.split(':') ?? [];
  return path ? { root: dirname(dirname(path)), script: `${size}:${Math.round(Number(mtimeMs))}` } : undefined;
}
