// What a POSIX system and Git Bash have, and PowerShell on Windows lacks.

import { among } from './options.js';

export const isPosixShell = (program: string) => among('sh bash dash zsh ksh fish', program);

/** PowerShell has an alias or a keyword for each of these, which takes simple arguments in the same way. */
export const isPowerShellAlias = (program: string) =>
  among('cat cd cp date echo exit ls mkdir mv pwd rm sleep sort tee', program);

export const isPosixUtility = (program: string) =>
  among(
    '. : [ awk basename chmod command cut dirname env eval exec export false find grep head nice nohup printf read sed set source tail test timeout touch tr true uniq wc which xargs',
    program,
  );

/** A script that only its shebang can start. */
export const needsShebang = (path: string) => /\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|lua)$/.test(path);
