import type { Draft } from '../../baseline/edit.js';
import type { FileWrite } from '../write/write.js';
import type { ClientImport, ImportedHook } from './import.js';

/** What `init` is about to write: a new baseline, or new profiles in the user's. */
export interface Adoption {
  draft: Draft;
  /** The baseline last, after the files that come with it. */
  writes: FileWrite[];
  imports: ClientImport[];
  /** The id that each imported hook has in the baseline. */
  ids: ReadonlyMap<ImportedHook, string>;
  /** The names of the new profiles. Empty for a new baseline. */
  profiles: string[];
  notes: string[];
}
