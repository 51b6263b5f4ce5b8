import type { DesiredFile } from '../plan/desired.js';
import type { Change } from './change.js';

/** One live file, compared with what the baseline wants of it. */
export interface Drift {
  desired: DesiredFile;
  /** The file as it was read. Undefined when it does not exist. */
  bytes?: Buffer;
  stamp: string;
  changes: Change[];
  /** Why the file cannot be compared or written. It is left alone. */
  problem?: string;
  /** Set when another writer emptied the file of more than the baseline can put back: its text before that. */
  lost?: string;
  /** The file's content once the baseline has won these changes. Undefined means that the file goes. */
  render(changes: readonly Change[]): Buffer | undefined;
}
