// What the tests need to know of the system that they run on.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const IS_WINDOWS = process.platform === 'win32';

export const GIT_BASH = process.env.TEST_WINDOWS_BASH ?? 'C:\\Program Files\\Git\\bin\\bash.exe';

const FIRST_FOLDERS = [process.env.TEST_PATH ?? []].flat();

/** The POSIX shell to which a client gives an entry. */
export const SH = IS_WINDOWS
  ? GIT_BASH
  : [...FIRST_FOLDERS, '/bin'].map((folder) => join(folder, 'sh')).find(existsSync);

/** Where hookctl keeps its state in a sandbox. */
export const STATE_HOME = IS_WINDOWS ? '~/AppData/Local/hookctl' : '~/.local/state/hookctl';

/** A path as hookctl prints it, with `/` on every system. */
export const slashed = (path) => (IS_WINDOWS ? path.replaceAll('\\', '/') : path);

/** Without these, few programs start on Windows. None of them leads to the user's own files. */
export const WINDOWS_VARIABLES =
  /^(path|pathext|systemroot|systemdrive|windir|comspec|os|programfiles|programdata|temp|tmp)$/i;

/** The whole environment of a user whose folder is `home`. */
export function variablesOf(home) {
  if (!IS_WINDOWS) {
    const PATH = [...FIRST_FOLDERS, dirname(process.execPath), '/usr/bin', '/bin'].join(':');
    return { HOME: home, PATH, LANG: 'C.UTF-8' };
  }
  const system = Object.entries(process.env).filter(([name]) => WINDOWS_VARIABLES.test(name));
  return {
    // In capitals, so that a test's own PATH replaces the system's Path.
    ...Object.fromEntries(system.map(([name, value]) => [name.toUpperCase(), value])),
    HOME: home,
    USERPROFILE: home,
    LOCALAPPDATA: join(home, 'AppData/Local'),
    APPDATA: join(home, 'AppData/Roaming'),
    CLAUDE_CODE_GIT_BASH_PATH: GIT_BASH,
    // Git for Windows is installed with core.autocrlf.
    GIT_CONFIG_NOSYSTEM: '1',
  };
}
