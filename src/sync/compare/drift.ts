import type { Change } from '../../model/change.js';
import type { DesiredFile } from '../../model/desired.js';
import { fileLabel } from '../../model/profile.js';
import type { FileState } from '../../store/file-states.js';
import type { JsonObject } from '../../support/json.js';

/** One live file, compared with what the baseline wants of it. */
export interface Drift {
  desired: DesiredFile;
  /** The file as it was read. Undefined when it does not exist. */
  bytes?: Buffer;
  stamp: string;
  /** What a JSON or TOML file holds. */
  value?: JsonObject;
  changes: Change[];
  /** The scripts for whose absence a change is withheld. */
  goneScripts?: string[];
  /** Why the file cannot be compared or written. It is left alone. */
  problem?: string;
  /** Set when another writer overwrote more of the file than hookctl puts back: its text before that. */
  lost?: string;
  /** It is the lock, which lists what the other files hold. So it comes last, and depends on their writes. */
  isLock?: true;
  /** What the next comparison must know of the file, once these of its changes have been written. */
  remember?(written: readonly Change[]): Pick<FileState, 'bindings' | 'scripts'>;
  /** The file's content once the baseline has won these changes. Undefined means that the file goes. */
  render(changes: readonly Change[], writtenAlong?: ReadonlySet<Change>): Buffer | undefined;
}

/** The problem of a file that is wholly hookctl's, and that a link has replaced. */
export const foreignLink = (file: string) =>
  `${fileLabel(file)}: this link leads to a file that is not hookctl's, so it is left alone. Remove the link.`;
