import { CLIENTS, DIAGNOSTICS } from '../../clients/index.js';
import type { SettingsLevel } from '../../clients/types/diagnostics.js';
import type { ParsedFile } from '../../clients/types/sources.js';
import type { ClientId } from '../../model/clients.js';
import { scopesOf } from '../../store/scope.js';
import { type JsonObject, startsWithPath } from '../../support/json.js';
import type { DoctorContext } from '../context.js';

export interface SettingsFile extends ParsedFile {
  client: ClientId;
  path: string;
  level: SettingsLevel;
  /** Empty when the file is missing or cannot be parsed. */
  value: JsonObject;
}

/** A client's settings files, lowest rank first. */
export function settingsFiles({ scope, files, disk }: DoctorContext, client: ClientId): SettingsFile[] {
  const all = scopesOf(scope).flatMap((each) => {
    const { settings, overrides } = CLIENTS[client].files(each);
    return [{ ...settings, level: each.kind }, ...(overrides ? [{ ...overrides, level: 'local' as const }] : [])];
  });
  // In the home folder, the project's file is the user's.
  const distinct = all.filter(
    ({ path }, index) => !all.slice(0, index).some((other) => disk.isSameFile(other.path, path)),
  );
  return distinct.map(({ path, level }) => {
    const loaded = files.find((file) => file.client === client && file.path === path);
    return { client, path, level, value: loaded?.value ?? {}, line: (key) => loaded?.line(key) };
  });
}

export const isIgnoredIn = ({ client, value, level }: SettingsFile, path: string[]) =>
  DIAGNOSTICS[client].ignoredSettings(value, level).some((each) => !each.isPartial && startsWithPath(path, each.path));
