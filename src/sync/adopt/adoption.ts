import type { Draft } from '../../baseline/edit.js';
import type { FileWrite } from '../write/write.js';
import type { FoundEntry, GatheredHook } from './gather-hooks.js';
import type { ClientImport } from './import.js';
import type { Offer } from './offers.js';

/** What `init` is about to write: a new baseline, or an addition to one that exists. */
export interface Adoption {
  draft: Draft;
  /** The baseline last, after the files that come with it. */
  writes: FileWrite[];
  imports: ClientImport[];
  /** The hooks that the imported entries make, or join. */
  hooks: GatheredHook<FoundEntry>[];
  /** All that the user can choose from, also of the clients that are passed over. */
  offers: Offer[];
  /** The events on which several of the imported hooks start together, and that `ordered` would put in order. */
  racing: string[];
  /** What a baseline that exists gains, in words. Absent for a new baseline. */
  added?: string[];
  /** Config folders become profiles, and so need not be enrolled as the current ones. */
  addsProfiles?: true;
  notes: string[];
}
