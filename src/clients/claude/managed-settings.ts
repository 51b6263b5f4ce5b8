// What can be read of an organisation's policy. On Linux its files are under /etc, and a policy that the launching
// program passes is in no file.

import { userScope } from '../../store/scope.js';
import { variable } from '../../support/environment.js';
import { isObject, type JsonObject, valueAt } from '../../support/json.js';
import { join } from '../../support/path.js';
import type { ClientSetup } from '../types/diagnostics.js';
import { type FileReader, isSettingsFile } from '../types/sources.js';
import { claudeConfigDir } from './runtime.js';
import { mergedMap, recordsFile } from './sources.js';

export interface ManagedFile {
  path: string;
  value: JsonObject;
}

const MACOS_FOLDER = '/Library/Application Support/ClaudeCode';
const MACOS_PROFILES = '/Library/Managed Preferences';
const PROFILE = 'com.anthropic.claudecode.plist';

/** With another provider the client takes no settings from Anthropic's server, and ignores its copy of them. */
function usesOtherProvider({ sources }: ClientSetup): boolean {
  const env = mergedMap(
    sources.filter(isSettingsFile).map(({ value }) => value),
    'env',
  );
  const given = (name: string) => String(env[name] ?? variable(name) ?? '');
  const isOn = (provider: string) => /^(1|true|yes|on)$/i.test(given(`CLAUDE_CODE_USE_${provider}`));
  const isAnthropic = /^$|^https:\/\/api\.anthropic\.com(\/|$)/.test(given('ANTHROPIC_BASE_URL'));
  return !isAnthropic || ['BEDROCK', 'VERTEX', 'FOUNDRY'].some(isOn);
}

function read(reader: FileReader, paths: readonly string[]): ManagedFile[] {
  return paths.flatMap((path) => {
    const value = reader.peek(path);
    return isObject(value) && Object.keys(value).length > 0 ? { path, value } : [];
  });
}

function onMacos(reader: FileReader): ManagedFile[] {
  // A device profile outranks the files, and is not JSON.
  const profiles = [MACOS_PROFILES, join(MACOS_PROFILES, variable('USER') ?? '')];
  if (profiles.some((folder) => reader.list(folder).includes(PROFILE))) return [];
  const folder = join(MACOS_FOLDER, 'managed-settings.d');
  const parts = reader.list(folder).filter((name) => /^[^.].*\.json$/.test(name));
  return read(reader, [join(MACOS_FOLDER, 'managed-settings.json'), ...parts.sort().map((name) => join(folder, name))]);
}

/** The readable files of the policy in force, lowest rank first. The server's settings take the place of the machine's. */
export function managedFiles(setup: ClientSetup): ManagedFile[] {
  const copy = join(claudeConfigDir(userScope()), 'remote-settings.json');
  const remote = usesOtherProvider(setup) ? [] : read(setup.reader, [copy]);
  return remote.length > 0 ? remote : onMacos(setup.reader);
}

/**
 * The client loads its built-in guard under any managed setting and for a Team or Enterprise account, and lists each
 * plugin that it has ever loaded. So this can explain a fault, but does not show that a policy still holds.
 */
export function hasBeenManaged(reader: FileReader): boolean {
  const loaded = valueAt(reader.peek(recordsFile()), ['pluginUsage']);
  return isObject(loaded) && Object.keys(loaded).some((id) => id.endsWith('sec-default@builtin'));
}
