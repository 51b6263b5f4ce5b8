import type { JsonObject } from '../../support/json.js';
import type { Explanation } from './protocol.js';

/** What doctor must know of a client on Windows. Its runtime says whether it prefers Git Bash to PowerShell. */
export interface WindowsRules {
  /** The command that an entry has for PowerShell alone. */
  ownCommand?(fields: JsonObject): unknown;
  /** Why the client passes over an entry on Windows, or only there runs it. `commandKey` is the file's key for `command`. */
  skips?(fields: JsonObject, commandKey: string | undefined): (Explanation & { on: 'windows' | 'others' }) | undefined;
  /** Matches the placeholders that work in PowerShell, because the client replaces them. */
  filled?: RegExp;
  /** The project's folder inside double quotes, in a form that both shells read. */
  project?: string;
  /** PowerShell ends with 1 after any failure, and the client does nothing about that. */
  losesExitCode?: true;
  /** How to mend a command that PowerShell cannot run. */
  fix: string;
}
