import { variable } from '../../support/environment.js';
import { realPath, statOf } from '../../support/files.js';
import { valueAt } from '../../support/json.js';
import { dirname, join } from '../../support/path.js';
import { ancestors, displayPath } from '../../support/paths.js';
import { decidingFile } from '../common/setup.js';
import type { ClientSetup, PolicyBlock } from '../types/diagnostics.js';
import { isSettingsFile } from '../types/sources.js';

/** On Linux the system settings are under /etc, unless a variable names another place. */
const MACOS_SETTINGS = '/Library/Application Support/GeminiCli/settings.json';
const ENABLED = ['hooksConfig', 'enabled'];
const WRITABLE_BY_OTHERS = 0o022;

/** The client skips a system file that anyone but root could have written. */
const isWritableOnlyByRoot = (path: string) =>
  ancestors(realPath(path)).every((each) => {
    const stat = statOf(each);
    return stat?.uid === 0 && (stat.mode & WRITABLE_BY_OTHERS) === 0;
  });

/** The system's settings outrank the user's and the project's, and its defaults give way to them. */
export function hooksOffBySystem({ reader, sources }: ClientSetup): PolicyBlock | undefined {
  const settings = variable('GEMINI_CLI_SYSTEM_SETTINGS_PATH') || MACOS_SETTINGS;
  const defaults = variable('GEMINI_CLI_SYSTEM_DEFAULTS_PATH') || join(dirname(settings), 'system-defaults.json');
  const load = (path: string) => {
    const file = { path, ...reader.load({ path, format: 'jsonc' }) };
    return file.value && isWritableOnlyByRoot(path) ? [file] : [];
  };
  const source = decidingFile([...load(defaults), ...sources.filter(isSettingsFile), ...load(settings)], ENABLED);
  if (!source || ![settings, defaults].includes(source.path) || valueAt(source.value, ENABLED) !== false)
    return undefined;
  return {
    why: `"hooksConfig.enabled" is false in the system's ${displayPath(source.path)}`,
    fix:
      source.path === settings
        ? 'Only your administrator can change that.'
        : 'That is only a default. Set the key to true in your own settings.',
    file: source.path,
  };
}
