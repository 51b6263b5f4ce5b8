import type { Scope } from '../model/plan.js';
import { join } from '../support/path.js';
import { RecordFile } from './record.js';

/** What the latest session start saw of the hooks module. The client itself says nothing when it skips one. */
export interface ModuleRecord {
  ran: boolean;
  /** It was loaded, and turned the plugins of `off` off, but was not given the start's event. */
  isOnlyLoaded?: true;
  /** The baseline that was in force had a use for it. */
  wanted: boolean;
  /** Of the module's file, before that start repaired it. */
  stamp: string;
  /** The plugins whose hooks the module turned off. */
  off: string[];
  clientVersion?: string;
}

export const moduleRecordFile = (scope: Scope) =>
  new RecordFile<ModuleRecord>(join(scope.state, 'module.json'), {
    version: 1,
    isSound: ({ ran, off }) => typeof ran === 'boolean' && Array.isArray(off),
  });
