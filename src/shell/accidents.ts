// Two accidents send a command to other files than its line names: a `cd` that fails, and a variable that is not set.

import { existsSync } from 'node:fs';
import { variable } from '../support/environment.js';
import { isAbsolute } from '../support/path.js';
import { homeFolder } from '../support/paths.js';
import { among } from './options.js';
import type { ShellState } from './state.js';
import { hasWildcard } from './wildcards.js';

const MAKES_NO_FOLDER = 'cd pushd popd pwd ls echo printf cat test [ true : set export rm';
const HANDLES_FAILURE = 'exit return continue break mkdir';
/** They set variables that the line does not name. */
const LOADS_VARIABLES = /^(source|\.|eval|invoke-expression|set-variable|sv|\$.*|.*\.ps1)$/;
/** A variable that is a whole name, and the last but for a star. hookctl's own marks for an unknown value are none. */
const LAST_VARIABLE = /(?<=^|\/)\$\{?(?!(?:OLDPWD|UNKNOWN|RANDOM|BASHPID)\b)([A-Za-z]\w*)\}?(?=(?:\/\*?)?$)/;

interface FailedMove {
  from: string;
  to: string;
}

/** What the commands of a line so far say about those accidents. */
export class Accidents {
  private mayHaveMadeFolder = false;
  private mayHaveSetVariables = false;
  /** It ends its own `&&` chain, so it counts only from the next statement of its shell. */
  private pending: (FailedMove & { shell: ShellState }) | undefined;
  private failed: FailedMove | undefined;

  constructor(private readonly seesDisk: boolean) {}

  /** After a command that began in `from`. With `stops`, its failure would end the shell. */
  follow([program = '', ...args]: readonly string[], from: string, shell: ShellState, stops: boolean): void {
    const to = shell.folder;
    if (among(HANDLES_FAILURE, program)) this.pending = undefined;
    if (to !== from && !stops && this.isMissing(to)) this.pending = { from: this.stayedIn(from) ?? from, to, shell };
    this.mayHaveMadeFolder ||= program !== '' && !among(MAKES_NO_FOLDER, program);
    this.mayHaveSetVariables ||=
      LOADS_VARIABLES.test(program) || (/^(export|env)$/.test(program) && /^[$`]/.test(args[0] ?? ''));
  }

  private isMissing(folder: string): boolean {
    if (!this.seesDisk || this.mayHaveMadeFolder) return false;
    const path = folder.replace(/^~(?=\/|$)/, homeFolder);
    return isAbsolute(path) && !/[$`]|XXX/.test(path) && !hasWildcard(path) && !existsSync(path);
  }

  /** A statement begins that runs whatever became of the one before it. */
  goOn(shell: ShellState): void {
    if (this.pending?.shell === shell) [this.failed, this.pending] = [this.pending, undefined];
  }

  /** Where a command really works, if the `cd` to its folder has failed. */
  stayedIn(folder: string): string | undefined {
    return this.failed?.to === folder ? this.failed.from : undefined;
  }

  get knowsVariables(): boolean {
    return !this.mayHaveSetVariables;
  }
}

/** What a path comes to if it ends in a variable that neither the line nor the client has set, as `$DIR/*` does. */
export function withoutUnset(path: string, shell: ShellState): string | undefined {
  const [text, name = ''] = LAST_VARIABLE.exec(path) ?? [];
  if (!text || shell.valuesOf(name) || variable(name)) return undefined;
  return path.replace(LAST_VARIABLE, '').replace(/\/\//, '/') || undefined;
}
