// The many spellings of a Windows path, brought to one. Nothing here looks at the disk.
//
// A test case may be for Windows on another system. There the system's own root is drive C, and `/D:` is drive D.

import { isWindows } from '../../support/system.js';

const HOME = /^(%USERPROFILE%|%HOMEDRIVE%%HOMEPATH%|\$env:USERPROFILE|\$\{env:USERPROFILE\})(?=\/|$)/i;
/** `\\?\`, `\\.\`, `\??\` and PowerShell's name of the provider. */
const PREFIX = /^((microsoft\.powershell\.core\/)?filesystem::)?(\/\/[?.]\/|\/\?\?\/)?/i;
/** A drive as Cygwin, WSL and the machine's own administrative shares spell it. */
const MOUNT = /^(?:(?:\/proc)?\/cygdrive\/|\/mnt\/)([a-z])(?=\/|$)|^\/\/(?:localhost|127\.0\.0\.1)\/([a-z])\$(?=\/|$)/i;
const DRIVE = /^\/?([a-z]):/i;
const SHARE = /^\/\/[^/]+\/[^/]+/;
/** No folder can have this name. Paths on other machines are put below it, so that a gate never connects to one. */
const REMOTE = '/UNC:';

const driveOf = (folder: string) => DRIVE.exec(folder)?.[1]?.toUpperCase() ?? 'C';

function onDrive(letter: string, path: string): string {
  const drive = `${letter.toUpperCase()}:`;
  const root = isWindows ? drive : drive === 'C:' ? '' : `/${drive}`;
  return `${root}/${path.replace(/^\/+/, '')}`;
}

/** Windows drops the dots and spaces at the end of a name, and `a:b` is a stream of the file `a`. */
function plainNames(path: string): string {
  const plain = (name: string) =>
    /^(\.\.?|UNC:)$|^[^:]*[$`]/.test(name) ? name : name.replace(/(?<=.):.*/s, '').replace(/(?<=[^. ])[. ]+$/, '');
  return path
    .replace(/(?<=^|\/)\*\.\*$/, '*')
    .split('/')
    .map(plain)
    .join('/');
}

/** Git Bash's `/c/a`. A working folder such as `D:\a\b` shows that `/a` is no drive. */
function driveOfGitBash(path: string, folder: string): string | undefined {
  const letter = /^\/([a-z])(?=\/|$)/i.exec(path)?.[1]?.toUpperCase();
  const isFolder = `${folder.replace(DRIVE, '')}/`.toUpperCase().startsWith(`/${letter}/`);
  return isFolder && letter !== driveOf(folder) ? undefined : letter;
}

/** A path in hookctl's form. It stays relative if it counts from `folder`. */
export function fromWindows(given: string, folder: string): string {
  const path = given
    .replaceAll('\\', '/')
    .replace(HOME, '~')
    .replace(/^\/\/[?.]\/UNC\//i, '//')
    .replace(/^\/\/\.\/PhysicalDrive/i, '/dev/disk')
    .replace(PREFIX, '')
    .replace(MOUNT, '$1$2:/');
  if (/^(nul:?|\/dev\/null)$/i.test(path)) return '/dev/null';
  const [drive, letter] = DRIVE.exec(path) ?? [];
  if (drive && letter) {
    const rest = plainNames(path.slice(drive.length));
    const isRelative = !path.startsWith('/') && !rest.startsWith('/') && letter.toUpperCase() === driveOf(folder);
    return isRelative ? rest || '.' : onDrive(letter, rest);
  }
  const [share, ownShare] = [path, folder].map((each) => SHARE.exec(each)?.[0]);
  if (share?.toLowerCase() === ownShare?.toLowerCase() && share) return ownShare + plainNames(path.slice(share.length));
  if (share) return onDrive('C', REMOTE + plainNames(path.slice(1)));
  if (!path.startsWith('/')) return plainNames(path);
  const mounted = given.startsWith('/') && driveOfGitBash(path, folder);
  if (mounted) return onDrive(mounted, plainNames(path.slice(2)));
  return ownShare ? ownShare + plainNames(path) : onDrive(driveOf(folder), plainNames(path));
}

/** An absolute path in hookctl's form, from the top of whichever drive it is on. */
export const withoutDrive = (path: string) =>
  path.replace(/^\/(?=\/)/, REMOTE.toLowerCase()).replace(/^\/?[a-z]:\/?/i, '/');
