import { variable } from '../../support/environment.js';
import { basename } from '../../support/path.js';
import { homeFolder } from '../../support/paths.js';

/** The variables that name Windows' own folders, in capitals as Git Bash has them. */
export function windowsVariables(): Record<string, string> {
  const drive = variable('SystemDrive') ?? 'C:';
  return {
    SYSTEMDRIVE: drive,
    SYSTEMROOT: `${drive}/Windows`,
    WINDIR: `${drive}/Windows`,
    PROGRAMFILES: `${drive}/Program Files`,
    PROGRAMFILES_X86_: `${drive}/Program Files (x86)`,
    PROGRAMDATA: `${drive}/ProgramData`,
    PUBLIC: `${drive}/Users/Public`,
    USERNAME: basename(homeFolder()),
    // The two are of use only together.
    HOMEDRIVE: '',
    HOMEPATH: '~',
    APPDATA: '~/AppData/Roaming',
    LOCALAPPDATA: '~/AppData/Local',
    ONEDRIVE: '~/OneDrive',
  };
}
